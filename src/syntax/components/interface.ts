import { hasModifier } from '../nodes.js';
import { ts } from '../ts.js';

/** Type texts, which are joined by `&`. */
interface Parts {
  readonly props: string[];
  readonly events: string[];
}

const CONSTRUCTORS: ReadonlyMap<string, string> = new Map([
  ['String', 'string'],
  ['Number', 'number'],
  ['Boolean', 'boolean'],
  ['Date', 'Date'],
]);

const member = (name: string, isOptional: boolean, type: string): string =>
  `${name}${isOptional ? '?' : ''}: ${type};`;

function optionOf(options: ts.Node | undefined, name: string): ts.Expression | undefined {
  const properties = options && ts.isObjectLiteralExpression(options) ? [...options.properties] : [];
  return properties.filter(ts.isPropertyAssignment).find((found) => found.name.getText() === name)
    ?.initializer;
}

const isRequired = (options: ts.Node | undefined): boolean =>
  optionOf(options, 'required')?.kind === ts.SyntaxKind.TrueKeyword;

/** The type that Vue derives from `String`, `[String, Number]`, `Object as PropType<T>` or `{ type }`. */
function runtimeType(node: ts.Node | undefined): string {
  if (!node) return 'any';
  if (ts.isObjectLiteralExpression(node)) return runtimeType(optionOf(node, 'type'));
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(runtimeType).join(' | ') || 'any';
  const cast = ts.isAsExpression(node) && ts.isTypeReferenceNode(node.type) ? node.type : undefined;
  return cast?.typeArguments?.[0]?.getText() ?? CONSTRUCTORS.get(node.getText()) ?? 'any';
}

/** The members that an array of names or an object of options declares. */
function runtimeMembers(node: ts.Node | undefined, write: (name: string, value?: ts.Node) => string): string {
  if (node && ts.isArrayLiteralExpression(node))
    return node.elements
      .filter(ts.isStringLiteral)
      .map((name) => write(name.getText()))
      .join('');
  const properties = node && ts.isObjectLiteralExpression(node) ? [...node.properties] : [];
  return properties
    .map((found) =>
      found.name ? write(found.name.getText(), (found as ts.PropertyAssignment).initializer) : '',
    )
    .join('');
}

/** `(event: 'change', id: number): void` says the same as `change: [id: number]`. */
function eventsOf(type: ts.TypeNode): string {
  if (!ts.isTypeLiteralNode(type) && !ts.isFunctionTypeNode(type)) return type.getText();
  const members: readonly ts.Node[] = ts.isTypeLiteralNode(type) ? type.members : [type];
  const texts = members.map((node) => {
    if (!ts.isCallSignatureDeclaration(node) && !ts.isFunctionTypeNode(node)) return `${node.getText()}\n`;
    const [event, ...payload] = node.parameters;
    const names = event?.type && ts.isUnionTypeNode(event.type) ? event.type.types : [event?.type];
    const tuple = `[${payload.map((parameter) => parameter.getText()).join()}]`;
    return names
      .map((name) => (name && ts.isLiteralTypeNode(name) ? member(name.getText(), false, tuple) : ''))
      .join('');
  });
  return `{${texts.join('')}}`;
}

function addCall(
  { props, events }: Parts,
  call: ts.CallExpression,
  annotation: ts.TypeNode | undefined,
): void {
  const [type, [first, second]] = [call.typeArguments?.[0], call.arguments];
  switch (call.expression.getText()) {
    case '$props':
      return void props.push(annotation?.getText() ?? 'any');
    case 'defineProps':
      return void props.push(
        type?.getText() ??
          `{${runtimeMembers(first, (name, value) => member(name, !isRequired(value), runtimeType(value)))}}`,
      );
    case 'withDefaults':
      return first && ts.isCallExpression(first) ? addDefaulted(props, first, second) : undefined;
    case 'defineModel': {
      const [name, options] =
        first && ts.isStringLiteral(first) ? [first.getText(), second] : ['modelValue', first];
      return void props.push(
        `{${member(name, !isRequired(options), type?.getText() ?? runtimeType(options))}}`,
      );
    }
    case 'defineEmits':
    case 'createEventDispatcher':
      events.push(
        type ? eventsOf(type) : `{${runtimeMembers(first, (name) => member(name, false, 'any[]'))}}`,
      );
  }
}

/** A prop with a default may be left out. */
function addDefaulted(props: string[], call: ts.CallExpression, defaults: ts.Node | undefined): void {
  const type = call.typeArguments?.[0];
  const names =
    defaults && ts.isObjectLiteralExpression(defaults)
      ? defaults.properties.map(({ name }) => name?.getText() ?? '')
      : [];
  if (type) props.push(withOptional(type, names));
}

function withOptional(type: ts.TypeNode, names: readonly string[]): string {
  if (ts.isTypeLiteralNode(type)) {
    const texts = type.members.map((found) =>
      ts.isPropertySignature(found) && names.includes(found.name.getText())
        ? member(found.name.getText(), true, found.type?.getText() ?? 'any')
        : `${found.getText()}\n`,
    );
    return `{${texts.join('')}}`;
  }
  const keys = names.map((name) => (/^['"]/.test(name) ? name : `'${name}'`)).join(' | ');
  return keys
    ? `Omit<${type.getText()}, ${keys}> & Partial<Pick<${type.getText()}, ${keys}>>`
    : type.getText();
}

function addVariable(parts: Parts, variable: ts.VariableDeclaration): void {
  const { name, type, initializer, parent } = variable;
  if (hasModifier(parent.parent, ts.SyntaxKind.ExportKeyword) && !(parent.flags & ts.NodeFlags.Const)) {
    const written = type?.getText() ?? (initializer ? `typeof ${name.getText()}` : 'any');
    parts.props.push(`{${member(name.getText(), initializer !== undefined, written)}}`);
  }
  if (!initializer || !ts.isCallExpression(initializer)) return;
  const declared =
    initializer.expression.getText() === 'defineProps' ? initializer.typeArguments?.[0] : undefined;
  if (!declared || !ts.isObjectBindingPattern(name)) return addCall(parts, initializer, type);
  const defaulted = name.elements.filter((element) => element.initializer);
  parts.props.push(
    withOptional(
      declared,
      defaulted.map((element) => (element.propertyName ?? element.name).getText()),
    ),
  );
}

/** What a parent relies on, as the signature of a function: it passes the props in, and gets the events out. */
export function interfaceOf(statements: readonly ts.Statement[]): { signature: string; start: number } {
  const parts: Parts = { props: [], events: [] };
  let start: number | undefined;
  for (const statement of statements) {
    if (ts.isVariableStatement(statement))
      for (const variable of statement.declarationList.declarations) addVariable(parts, variable);
    else if (ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression))
      addCall(parts, statement.expression, undefined);
    if (parts.props.length + parts.events.length > 0) start ??= statement.getStart();
  }
  const joined = (types: readonly string[]): string =>
    types
      .map((type) => `(${type})`)
      .join(' & ')
      .replaceAll(';}) & ({', ';') || '{}';
  return {
    signature: `(props: ${joined(parts.props)}): { events: ${joined(parts.events)} }`,
    start: start ?? 0,
  };
}

import { singleFileProgram } from '../../../checker/js/program.js';
import { perObject } from '../../../support/memo.js';
import { excerpt } from '../../../support/text.js';
import { hasModifier, walk } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';

/** A top-level declaration as a sequence of fields. */
export interface Layout {
  readonly name: string;
  readonly exported: boolean;
  readonly node: ts.Node;
  readonly fields: readonly WireField[];
}

export interface WireField {
  readonly name: string;
  /** What the field is, its name aside. A field that keeps this and its place was renamed. */
  readonly form: string;
  /** An enum member's value, a numeric constant, or the number given to a decorator or a builder. */
  readonly number?: number;
  readonly node: ts.Node;
  /** The fields of a literal type or an object written inside it. */
  readonly fields: readonly WireField[];
}

type Declarations = ReadonlyMap<string, readonly ts.Node[]>;

/** `@Field(3)` and `field(3, …)` number a field. `z.string().max(3)` and `@Max(3)` do not. */
const NUMBERING_CALL = /^[\w.]*(field|tag|key|index|id|order|member|proto)(\.d)?$/i;

/** Starts the name of a field that stands for one member of a union. */
export const VARIANT = '|';

export const layoutsOf: (file: ts.SourceFile) => readonly Layout[] = perObject((file: ts.SourceFile) => {
  const declarations = new Map<string, ts.Node[]>();
  const exported = new Set<string>();
  const declare = (statement: ts.Statement, prefix: string): void => {
    const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
    if (ts.isModuleDeclaration(statement) && statement.body && ts.isModuleBlock(statement.body)) {
      for (const inner of statement.body.statements) declare(inner, `${prefix}${statement.name.text}.`);
    }
    for (const name of namesExportedBy(statement)) exported.add(name);
    for (const node of ts.isVariableStatement(statement)
      ? statement.declarationList.declarations
      : [statement]) {
      const name = prefix + (ts.getNameOfDeclaration(node as ts.Declaration)?.getText() ?? 'default');
      if (!hasFields(node)) continue;
      declarations.set(name, [...(declarations.get(name) ?? []), node]);
      if (isExported || ts.isExportAssignment(node)) exported.add(name);
    }
  };
  for (const statement of file.statements) declare(statement, '');
  const reader = new FieldReader(declarations);
  return [...declarations].map(([name, nodes]) => ({
    name,
    exported: exported.has(name),
    node: nodes[0] ?? file,
    fields: reader.declared(name) ?? [],
  }));
});

function hasFields(node: ts.Node): boolean {
  return [
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isClassDeclaration,
    ts.isEnumDeclaration,
    ts.isVariableDeclaration,
    ts.isExportAssignment,
  ].some((test) => test(node));
}

function namesExportedBy(statement: ts.Statement): string[] {
  if (ts.isExportAssignment(statement)) return [statement.expression.getText()];
  const clause =
    ts.isExportDeclaration(statement) && !statement.moduleSpecifier ? statement.exportClause : undefined;
  return clause && ts.isNamedExports(clause)
    ? clause.elements.map((element) => (element.propertyName ?? element.name).text)
    : [];
}

const textOf = (node: ts.Node | undefined): string =>
  node?.getText().replace(/\s+/g, '').replaceAll('"', "'") ?? '';
const nameOf = (name: ts.Node): string => (ts.isStringLiteralLike(name) ? name.text : name.getText());

function numberOf(node: ts.Node | undefined): number | undefined {
  if (!node) return undefined;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isLiteralTypeNode(node)) return numberOf(node.literal);
  if (ts.isAsExpression(node) || ts.isDecorator(node)) return numberOf(node.expression);
  if (ts.isPrefixUnaryExpression(node) && ts.isNumericLiteral(node.operand)) {
    return node.operator === ts.SyntaxKind.MinusToken ? -Number(node.operand.text) : undefined;
  }
  return ts.isCallExpression(node) && NUMBERING_CALL.test(textOf(node.expression))
    ? numberOf(node.arguments[0])
    : undefined;
}

/** Flattens what a declaration inherits or spreads from others in its file, as that moves its own fields too. */
class FieldReader {
  readonly #declarations: Declarations;
  readonly #open = new Set<string>();
  readonly #read = new Map<string, WireField[]>();

  constructor(declarations: Declarations) {
    this.#declarations = declarations;
  }

  declared(name: string): WireField[] | undefined {
    const nodes = this.#declarations.get(name);
    if (!nodes || this.#open.has(name) || this.#read.has(name)) return this.#read.get(name);
    this.#open.add(name);
    const fields = distinct(nodes.flatMap((node) => this.#fieldsOf(node)));
    this.#read.set(name, fields);
    return fields;
  }

  #inherited(node: ts.Node, reference: ts.Node): WireField[] {
    const name = textOf(reference);
    return this.declared(name) ?? [{ name: `...${name}`, form: '...', node, fields: [] }];
  }

  #fieldsOf(node: ts.Node | undefined): WireField[] {
    if (!node) return [];
    if (ts.isEnumDeclaration(node)) return enumFields(node);
    if (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)) {
      const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
      return [
        ...(clause?.types ?? []).flatMap((base) => this.#inherited(base, base.expression)),
        ...this.#members(node.members),
      ];
    }
    if (ts.isTypeLiteralNode(node)) return this.#members(node.members);
    if (ts.isObjectLiteralExpression(node)) return this.#members(node.properties);
    if (ts.isTupleTypeNode(node) || ts.isArrayLiteralExpression(node)) return this.#elements(node.elements);
    if (ts.isIntersectionTypeNode(node)) {
      return node.types.flatMap((part) =>
        ts.isTypeReferenceNode(part) && !part.typeArguments
          ? this.#inherited(part, part.typeName)
          : this.#fieldsOf(part),
      );
    }
    if (ts.isUnionTypeNode(node)) return this.#variants(node);
    if (ts.isVariableDeclaration(node)) return this.#fieldsOf(node.initializer);
    if (ts.isFunctionLike(node)) return [];
    // A wrapper such as `Readonly<…>`, `… as const` or `z.object(…)` has the fields of what it wraps.
    const inner: WireField[] = [];
    ts.forEachChild(node, (child) => void inner.push(...this.#fieldsOf(child)));
    return inner;
  }

  #members(members: readonly ts.Node[]): WireField[] {
    return members.flatMap((member): WireField[] => {
      if (ts.isSpreadAssignment(member)) return this.#inherited(member, member.expression);
      if (ts.isConstructorDeclaration(member)) {
        return this.#members(
          member.parameters.filter((parameter) => ts.isParameterPropertyDeclaration(parameter, member)),
        );
      }
      if (ts.isShorthandPropertyAssignment(member)) return [this.#field(member.name.text, member, undefined)];
      if (ts.isPropertyAssignment(member))
        return [this.#field(nameOf(member.name), member, member.initializer)];
      const isProperty =
        ts.isPropertySignature(member) || ts.isPropertyDeclaration(member) || ts.isParameter(member);
      if (
        !isProperty ||
        hasModifier(member, ts.SyntaxKind.StaticKeyword) ||
        ts.isPrivateIdentifier(member.name)
      )
        return [];
      return [this.#field(nameOf(member.name), member, member.type)];
    });
  }

  #elements(elements: readonly ts.Node[]): WireField[] {
    return elements.map((element) => {
      if (ts.isNamedTupleMember(element)) return this.#field(element.name.text, element, element.type);
      return this.#field(labelOf(element) ?? excerpt(nameOf(element), 60), element, element);
    });
  }

  /** The members of a union have no order, and each has its own. */
  #variants({ types }: ts.UnionTypeNode): WireField[] {
    const variants = types
      .map((type) => ({ label: labelOf(type), fields: this.#fieldsOf(type), type }))
      .filter(({ fields }) => fields.length > 0);
    if (variants.length === 1 && variants[0]?.label === undefined) return variants[0]?.fields ?? [];
    return variants.map(({ label, fields, type }, index) => ({
      name: `${VARIANT}${label ?? index}`,
      form: '',
      node: type,
      fields,
    }));
  }

  #field(name: string, node: ts.Node, content: ts.Node | undefined): WireField {
    const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
    const number = [...decorators, content].map(numberOf).find((value) => value !== undefined);
    return { name, form: textOf(content), number, node, fields: this.#fieldsOf(content) };
  }
}

/** The first string in a literal, such as the tag of an event or the name in a field's descriptor. */
function labelOf(node: ts.Node): string | undefined {
  let label: string | undefined;
  walk(node, (inner) => {
    const isKey = (inner.parent as ts.NamedDeclaration).name === inner;
    if (ts.isStringLiteralLike(inner) && !isKey) label ??= inner.text;
  });
  return label;
}

function enumFields(declaration: ts.EnumDeclaration): WireField[] {
  const checker = singleFileProgram(declaration.getSourceFile()).getTypeChecker();
  return declaration.members.map((member) => {
    const value = checker.getConstantValue(member);
    const number = typeof value === 'number' ? value : undefined;
    return { name: nameOf(member.name), form: String(value), number, node: member, fields: [] };
  });
}

/** A field that is declared again keeps its first place. */
function distinct(fields: readonly WireField[]): WireField[] {
  const keyOf = ({ node, name }: WireField, index: number): string | number =>
    ts.isTypeNode(node) || ts.isExpression(node) ? index : name;
  return [...new Map(fields.map((field, index) => [keyOf(field, index), field])).values()];
}

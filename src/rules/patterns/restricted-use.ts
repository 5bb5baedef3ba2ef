import type { RestrictedUse } from '../../policy/pattern-schema.js';
import { matchesGlobs, matchesScope } from '../../support/globs.js';
import { importedNameOf, isNamed } from '../../syntax/dotted-names.js';
import { callOf, isAccess, lastName, nameText, ownersOf } from '../../syntax/expressions.js';
import { isReference, positionOf, walk } from '../../syntax/nodes.js';
import { declarationOf } from '../../syntax/scope.js';
import type { SourceSpan } from '../../syntax/search.js';
import { formOf, quote, tokenShapeOf } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { editedSpans, newSites, type Site } from '../sites.js';
import { MESSAGES } from './messages.js';

interface Use extends Site {
  readonly name: string;
  readonly node: ts.Node;
}

const ON_TYPE = /^(\w+)\.prototype\.(\w+)$/;

/** By one of these a team means the global, and not every member that shares its name, such as `app.fetch`. */
const GLOBALS =
  /^(fetch|eval|require|open|alert|console|process|crypto|document|location|Date|Function|setTimeout|setInterval|(local|session)Storage)$/;

/** A local variable is something else, or an alias that is reported where it is made. */
function isLocal(variable: ts.Identifier, name: string): boolean {
  const declaration = declarationOf(variable);
  if (!declaration) return false;
  if (ts.isBindingElement(declaration)) return name.includes('.') || importedNameOf(declaration)[0] === '?';
  if (!ts.isVariableDeclaration(declaration)) return ts.isParameter(declaration);
  return !ts.isSourceFile(declaration.parent.parent.parent) || variable.text !== name;
}

function isUseOf(node: ts.Node, name: string): boolean {
  const member = /^(?:\w+\.prototype)?\.(\w+)$/.exec(name)?.[1];
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    if (member !== undefined) return nameText(node.propertyName ?? node.name) === member;
    return name.includes('.') && `.${importedNameOf(node).join('.')}`.endsWith(`.${name}`);
  }
  if (isAccess(node) && GLOBALS.test(name)) return importedNameOf(node).join('.') === name;
  if (isAccess(node)) return member === undefined ? isNamed(node, [name]) : lastName(node) === member;
  if (member !== undefined || !isReference(node)) return false;
  return !ts.findAncestor(node, ts.isTypeNode) && !isLocal(node, name) && isNamed(node, [name]);
}

function isAllowed(path: string, node: ts.Node, { onlyInside = [] }: RestrictedUse): boolean {
  const owners = `.${ownersOf(node).join('.')}.`;
  return [onlyInside].flat().some((place) => {
    const [, file, name] = /^(?:([^#]*[^#.])#)?(.*)$/.exec(place) ?? [];
    return owners.includes(`.${name}.`) && (file === undefined || matchesGlobs(path, [file]));
  });
}

function usesIn(span: SourceSpan, restriction: RestrictedUse): Use[] {
  const { path, file, start, end } = span;
  const names = [restriction.use].flat();
  const uses: Use[] = [];
  walk(file, (node) => {
    if (node.end <= start || node.pos >= end) return false;
    const name = names.find((candidate) => isUseOf(node, candidate));
    if (name === undefined || isAllowed(path, node, restriction)) return true;
    const whole = callOf(node) ?? (isAccess(node.parent) ? node.parent : node);
    const owner = ownersOf(node).join('.');
    const keys = [`${owner} ${formOf(whole)}`, formOf(whole), tokenShapeOf(whole)];
    uses.push({ path, name, node, keys });
    return true;
  });
  return uses;
}

/** For `String.prototype.includes`, whether the receiver may be a string. One of unknown type may. */
function hasReceiverType(context: RuleContext, { path, name, node }: Use): boolean {
  const wanted = ON_TYPE.exec(name)?.[1];
  if (wanted === undefined || !isAccess(node)) return true;
  const checker = context.typeChecker(path);
  const type = checker.getNonNullableType(checker.getTypeAtLocation(node.expression));
  return (type.isUnion() ? type.types : [type]).some((member) => {
    const declarations = checker.getApparentType(member).getProperty(lastName(node) ?? '')?.declarations;
    return (
      declarations?.some((declaration) => {
        const owner = nameText((declaration.parent as ts.NamedDeclaration).name);
        return owner === wanted || owner === `Readonly${wanted}`;
      }) ?? true
    );
  });
}

export const restrictedUse: Rule = {
  name: 'restricted-use',
  gate: 'UNSAFE_PATTERN',
  *check(context) {
    for (const restriction of context.policy.patterns?.restricted ?? []) {
      const uses = newSites(context, (source, side) => {
        const span = matchesScope(source.path, restriction.files ?? ['**']) && editedSpans(source)[side];
        return span ? usesIn(span, restriction) : [];
      });
      const onlyInside = [restriction.onlyInside ?? []].flat();
      for (const { path, name, node, keys } of uses.filter((use) => hasReceiverType(context, use))) {
        const code = quote(callOf(node) ?? node);
        yield {
          path,
          ...positionOf(node),
          message: MESSAGES.restrictedUse({
            name,
            code,
            onlyInside,
            advice: restriction.message,
            authority: context.authority,
          }),
          form: `${name} ${keys[1]}`,
        };
      }
    }
  },
};

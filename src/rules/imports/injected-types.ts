import { descendants, lastName } from '../../syntax/expressions.js';
import { positionOf } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { ts } from '../../syntax/ts.js';
import { rootOf } from '../../syntax/value-uses.js';
import type { ImportDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { newSites } from '../sites.js';
import { MESSAGES, type MetadataUse } from './messages.js';

/** The decorators of Nest, Inversify, tsyringe and TypeDI that have a class constructed from its metadata. */
const INJECTS =
  /^(Injectable|Controller|Resolver|Module|WebSocketGateway|Processor|\w+Handler|Service|injectable|singleton|scoped)$/;
/** Nest validates and converts these arguments by their class. */
const VALIDATES = /^(Body|Query|Param|Args|Payload|MessageBody)$/;

function decoratorNamesOf(node: ts.Node): string[] {
  return ((ts.canHaveDecorators(node) && ts.getDecorators(node)) || []).map(
    ({ expression }) => lastName(ts.isCallExpression(expression) ? expression.expression : expression) ?? '',
  );
}

function useOf(parameter: ts.ParameterDeclaration): MetadataUse | undefined {
  const own = decoratorNamesOf(parameter);
  if (!ts.isConstructorDeclaration(parameter.parent))
    return own.some((name) => VALIDATES.test(name)) ? 'validated' : undefined;
  // Any other decorator of the parameter names what to inject.
  const goesByType = own.every((name) => /^(Optional|Self|SkipSelf|Host)$/.test(name));
  return goesByType && decoratorNamesOf(parameter.parent.parent).some((name) => INJECTS.test(name))
    ? 'injected'
    : undefined;
}

function isClass(checker: ts.TypeChecker, type: ts.TypeNode): boolean {
  const symbol = ts.isTypeReferenceNode(type) ? checker.getSymbolAtLocation(type.typeName) : undefined;
  if (!symbol) return false;
  return (
    ((symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).flags &
      ts.SymbolFlags.Class) !==
    0
  );
}

export const injectedTypeRule: Rule<FindingOf<ImportDetails>> = {
  name: 'injected-type-import',
  gate: 'BOUNDARY_VIOLATED',
  *check(context) {
    const sites = newSites(context, ({ path, ...sides }, side) => {
      const file = sides[side];
      if (!file || !context[side].resolver.tsconfigs.governing(path).options.emitDecoratorMetadata) return [];
      const { imports } = outlineOf(file);
      if (![...imports.values()].some(({ typeOnly }) => typeOnly)) return [];
      return descendants(file, ts.isParameter).flatMap((parameter) => {
        const { type } = parameter;
        const name = (type && rootOf(type)?.text) ?? '';
        const { typeOnly, specifier = '' } = imports.get(name) ?? {};
        const use = typeOnly && useOf(parameter);
        return use && type ? [{ path, keys: [`${use} ${name}`], type, name, specifier, use }] : [];
      });
    });
    for (const { path, type, name, specifier, use } of sites) {
      // The checker makes up a class for a name from a module that is missing.
      if (
        context.after.resolver.resolve(path, specifier) === undefined ||
        !isClass(context.typeChecker(path), type)
      )
        continue;
      const message = MESSAGES.injectedType({ name, specifier, use });
      yield {
        path,
        ...positionOf(type),
        message,
        severity: use === 'validated' ? 'warn' : undefined,
        specifier,
      };
    }
  },
};

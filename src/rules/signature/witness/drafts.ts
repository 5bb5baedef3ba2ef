import { instantiate } from '../../../checker/internals/checker.js';
import { ts } from '../../../syntax/ts.js';
import type { ApiSide } from '../../../api/surface/side.js';
import { surfaceOf } from '../../../api/surface/surface.js';
import type { Root } from '../breaks.js';
import { typeParametersOf } from '../../../api/compare/arguments.js';
import { isClass } from '../../../api/compare/classes.js';
import { requiredCount } from '../../../api/compare/generics.js';
import { type Aspect, BOTH_WAYS, type Mismatch, type TypeStep } from '../../../api/compare/note.js';
import type { Trail } from '../graph.js';
import { invocationsOf } from './calls.js';
import { block, WitnessDraft, quoted, specifierFor } from './draft.js';
import { argumentChoices } from './instances.js';
import { subclassesOf } from './subclass.js';
import { typeText } from './type-text.js';
import { interleaved, Usage } from './usage.js';

const { SymbolFlags } = ts;
const MOST_DRAFTS = 40;
const FEW_DRAFTS = 8;

/** The public declaration that a witness starts from. */
interface Start {
  readonly name: string;
  readonly symbol: ts.Symbol;
  /** Undefined where the mismatch is about the name itself. */
  readonly aspect: Aspect | undefined;
  readonly steps: readonly TypeStep[];
}

/** Follows a trail through namespaces, to the last declaration that is reached by name alone. */
function startOf(draft: WitnessDraft, { root, uses }: Trail<Root>, mismatch: Mismatch): Start {
  const { entry, export: found } = root;
  let name = draft.imported({ entryPath: entry.before ?? '', names: [found.name], export: found });
  let { symbol } = found;
  let aspect: Aspect | undefined;
  const legs = [...uses, { steps: mismatch.steps, aspect: undefined }];
  for (const [index, leg] of legs.entries()) {
    const [step, ...rest] = leg.steps;
    const member =
      aspect === 'namespace' && step?.kind === 'member'
        ? surfaceOf(draft.side, symbol).get(step.name)
        : undefined;
    const isByName = aspect === undefined || member !== undefined || (leg.aspect === 'namespace' && !step);
    if (!isByName) return { name, symbol, aspect, steps: legs.slice(index).flatMap(({ steps }) => steps) };
    if (member) [name, symbol] = [`${name}.${member.name}`, member.symbol];
    aspect = leg.aspect;
    if (aspect === undefined) return { name, symbol, aspect, steps: member ? rest : leg.steps };
  }
  return { name, symbol, aspect, steps: [] };
}

/** A named type with each choice of arguments that a consumer might write. */
function instancesOf(draft: WitnessDraft, { name, symbol }: Start): { text: string; type: ts.Type }[] {
  const { side } = draft;
  const { checker } = side;
  const declared = checker.getDeclaredTypeOfSymbol(symbol);
  const parameters = typeParametersOf(side, symbol);
  const required = requiredCount(side, parameters);
  const written = argumentChoices(side, parameters, declared).flatMap((chosen) => {
    const defaults = parameters.map(
      (parameter, index) =>
        (index < required ? chosen[index] : checker.getDefaultFromTypeParameter(parameter)) ?? parameter,
    );
    return [
      {
        given: chosen.slice(0, required),
        all: defaults.map((type) => instantiate(checker, type, parameters, defaults)),
      },
      { given: chosen, all: chosen },
    ];
  });
  const instances = written.map(({ given, all }) => ({
    text:
      given.length > 0
        ? `${name}<${given.map((type) => typeText(draft, type) ?? 'never').join(', ')}>`
        : name,
    type: instantiate(checker, declared, parameters, all),
  }));
  return [...new Map(instances.map((instance) => [instance.text, instance])).values()];
}

function usesOfType(
  draft: WitnessDraft,
  usage: Usage,
  start: Start,
  flow: 'in' | 'out',
  steps: readonly TypeStep[],
): string[] {
  const hint = start.name.replace(/.*\./, '').replace(/^./, (first) => first.toLowerCase());
  // With `never` for an argument, a type has no values or loses its members, whatever the change.
  const instances = instancesOf(draft, start).filter(({ text }) => !/[< ]never[,>]/.test(text));
  return interleaved(
    instances.map(({ text, type }) =>
      flow === 'out'
        ? usage.receive(draft.given(hint, text), type, steps)
        : usage
            .supply(type, 'input', steps)
            .map((value) => `const ${draft.local(hint)}: ${text} = ${value};`),
    ),
    MOST_DRAFTS / 2,
  );
}

/** A type parameter's constraint or default shows in the type as a whole, or where that parameter is used. */
function usesOfParameters(draft: WitnessDraft, usage: Usage, start: Start): string[] {
  const ways = typeParametersOf(draft.side, start.symbol).map((_, index): TypeStep[] => [
    { kind: 'argument', index, of: start.name },
  ]);
  return interleaved(
    [[], ...ways].flatMap((steps) => BOTH_WAYS.map((flow) => usesOfType(draft, usage, start, flow, steps))),
    MOST_DRAFTS - 8,
  );
}

/** Uses of a name that went, or changed what kind of thing it is. */
function usesOfName(draft: WitnessDraft, usage: Usage, start: Start, { kind }: Mismatch): string[] {
  const { name, symbol } = start;
  const [isType, isValue] = [symbol.flags & SymbolFlags.Type, symbol.flags & SymbolFlags.Value];
  const asTypes = isType
    ? instancesOf(draft, start).map(({ text }) => `let ${draft.local('value')}: ${text};`)
    : [];
  const type = isValue ? draft.side.checker.getTypeOfSymbol(symbol) : undefined;
  const asValues = type ? [`const ${draft.local('value')} = ${name};`, ...usage.receive(name, type, [])] : [];
  const [firstMember] = symbol.flags & SymbolFlags.Module ? surfaceOf(draft.side, symbol).keys() : [];
  const merged = `declare module ${quoted(specifierFor(draft.entryPath))} ${block(`interface ${name} ${block('extra?: string;')}`)}`;
  return [
    ...(isType && start.steps.length > 0 ? usesOfParameters(draft, usage, start) : []),
    ...(kind === 'value-removed' ? [...asValues, ...asTypes] : [...asTypes.slice(0, 4), ...asValues]),
    ...(kind === 'meaning-added' && isType ? usesOfType(draft, usage, start, 'in', []).slice(0, 2) : []),
    ...(kind === 'meaning-added' ? [isValue ? `type ${name} = string;` : `const ${name} = 'mine';`] : []),
    ...(kind === 'interface-to-alias' ? [merged] : []),
    ...(firstMember === undefined ? [] : [`import ${draft.local('member')} = ${name}.${firstMember};`]),
  ];
}

function statementsFor(draft: WitnessDraft, start: Start, mismatch: Mismatch): string[] {
  const usage = new Usage(draft, mismatch);
  const { name, symbol, aspect, steps } = start;
  const { checker } = draft.side;
  if (aspect === undefined || aspect === 'namespace') return usesOfName(draft, usage, start, mismatch);
  const direct =
    aspect === 'value'
      ? usage.receive(name, checker.getTypeOfSymbol(symbol), steps)
      : usesOfType(draft, usage, start, aspect, steps);
  const [instance] =
    symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface) ? instancesOf(draft, start) : [];
  if (!instance) return direct;
  if (!isClass(symbol))
    return direct.toSpliced(FEW_DRAFTS, 0, ...extensionsOf(draft, instance.text, steps, mismatch));
  const extended = subclassesOf(
    draft,
    usage,
    { text: instance.text, instance: instance.type, statics: checker.getTypeOfSymbol(symbol) },
    steps,
  );
  const chained = chainedUse(draft, instance, steps);
  return [...interleaved(aspect === 'in' ? [extended, direct] : [direct, extended], MOST_DRAFTS), ...chained];
}

/** Where no literal can have all of an interface's members, an extension may have taken the new one's name. */
function extensionsOf(
  draft: WitnessDraft,
  base: string,
  [step, ...rest]: readonly TypeStep[],
  { kind }: Mismatch,
): string[] {
  if (kind !== 'required-added' || step?.kind !== 'property' || rest.length > 0) return [];
  return [`interface ${draft.local('Custom')} extends ${base} ${block(`${step.name}?: string;`)}`];
}

/** A method that returns `this` keeps a subclass's own members in reach. */
function chainedUse(
  draft: WitnessDraft,
  instance: { text: string; type: ts.Type },
  steps: readonly TypeStep[],
): string[] {
  const [first, second] = steps;
  if (first?.kind !== 'property' || second?.kind !== 'result') return [];
  const method = instance.type.getProperty(first.name);
  const [invocation] = method
    ? invocationsOf(draft, draft.side.checker.getTypeOfSymbol(method), second.call)
    : [];
  const custom = draft.given('custom', `${instance.text} & { extra: number }`);
  return invocation
    ? [
        `const ${draft.local('result')} = ${invocation.text(`${custom}.${first.name}`, invocation.required)}.extra;`,
      ]
    : [];
}

/** Modules that might compile before and fail after. None is known to until the compiler says so. */
export function draftsFor(side: ApiSide, trail: Trail<Root>, mismatch: Mismatch): string[] {
  const draft = new WitnessDraft(side, trail.root.entry.before ?? '');
  const statements = statementsFor(draft, startOf(draft, trail, mismatch), mismatch);
  return [...new Set(statements)].slice(0, MOST_DRAFTS).map((body) => draft.finish(body));
}

import type { Dice } from './dice.js';
import {
  type Api,
  type Declaration,
  declared,
  keyword,
  type Member,
  nodesIn,
  type Parameter,
  type Signature,
  substitute,
  type Type,
} from './model.js';
import { LISTED, TypePrinter } from './type-printer.js';

/* Consumers are written from the model alone, and share nothing with prewrite's witnesses. */

const DEPTH = 5;
const MOST_LINES = 60;
const SAMPLES: Record<string, string[]> = {
  string: ["'text' as string"],
  number: ['7 as number'],
  boolean: ['true', 'false'],
  bigint: ['7n'],
  unknown: ['some<unknown>()'],
  any: ['some<unknown>()'],
  Date: ['new Date()'],
  object: ['some<object>()'],
  void: ['undefined'],
};
/** Not protected: a class's property that is overwritten with one of these. */
const HAND_MADE = /[{<]|=>/;
const NOTHING = 'some<never>()';

type Class = Extract<Declaration, { kind: 'class' }>;

const isNamed = ({ access }: Declaration) => access !== 'hidden';
const isInstanceMember = ({ modifier }: Member) => modifier !== 'static' && modifier !== 'private';
const isOpen = (member: Member) => isInstanceMember(member) && member.modifier !== 'protected';
const isMethod = ({ method, type }: Member) => method && type.kind === 'function';

function publicName({ name, access }: Declaration): string {
  return (
    { default: 'api.default', namespace: `api.N${name}.${name}`, global: name }[access as string] ??
    `api.${name}`
  );
}

/** A method's callback may be given more, which an override that restates the callback's type refuses. */
function withoutCallbacks(member: Member): Member {
  if (member.type.kind !== 'function') return member;
  const parameters = member.type.parameters.map((parameter) =>
    nodesIn(parameter).some((node) => 'result' in node || ('kind' in node && node.kind === 'reference'))
      ? { ...parameter, type: keyword('any') }
      : parameter,
  );
  return { ...member, type: { ...member.type, parameters } };
}

const MAPPINGS: Record<string, (member: Member) => Partial<Member>> = {
  Partial: () => ({ optional: true }),
  Required: () => ({ optional: false }),
  Readonly: () => ({ readonly: true }),
  Listed: ({ type }) => ({ type: { kind: 'list', of: type, readonly: false } }),
};

class Consumer {
  readonly #api: Api;
  readonly #types: TypePrinter;
  #spelling = 0;

  constructor(api: Api, dice: Dice) {
    this.#api = api;
    this.#types = new TypePrinter(dice, (reference) => this.#spell(reference));
  }

  usesOf(generic: Declaration): string[] {
    const { constraint, fallback } = generic.generic ?? {};
    const choices = constraint ? [constraint] : [keyword('string'), keyword('number')];
    if (!generic.generic) return this.#usesOf(generic, undefined);
    return [
      ...choices.flatMap((argument) => this.#usesOf(substitute(generic, argument), argument)),
      ...(fallback && generic.kind !== 'function'
        ? this.#usesOf(substitute(generic, fallback), undefined)
        : []),
    ];
  }

  #usesOf(declaration: Declaration, argument: Type | undefined): string[] {
    const name = publicName(declaration) + (argument ? `<${this.#types.type(argument)}>` : '');
    if (declaration.kind === 'variable') return this.#receive(name, declaration.type, DEPTH);
    if (declaration.kind === 'function')
      return declaration.overloads.flatMap((signature) => this.#call(name, signature, DEPTH));
    const type: Type = { kind: 'reference', name: declaration.name, argument };
    const writes = this.#membersOf(type)
      .filter((member) => !member.readonly && !isMethod(member))
      .flatMap((member) =>
        this.#supply(member.type, 2)
          .filter((value) => declaration.kind !== 'class' || !HAND_MADE.test(value))
          .map((value) => `some<${name}>().${member.name} = ${value};`),
      );
    return [
      ...this.#receive(`some<${name}>()`, type, DEPTH),
      ...this.#supply(type, DEPTH).map((value) => `const value: ${name} = ${value};`),
      ...writes,
      ...(declaration.kind === 'class' && declaration.access !== 'type-only'
        ? this.#usesOfClass(declaration, name)
        : []),
    ];
  }

  #usesOfClass({ members, parameters, abstract, name: own }: Class, name: string): string[] {
    const restated = (member: Member) => {
      const head = this.#types.member(withoutCallbacks(member));
      return isMethod(member) ? `${head} { throw 0; }` : `${head} = ${NOTHING};`;
    };
    const demanded = members.filter(({ modifier }) => modifier === 'abstract');
    const subclass = (body: string) =>
      `class Custom extends ${name} { ${demanded.map(restated).join(' ')} ${body} }`;
    const lists = this.#lists(parameters, DEPTH - 1);
    const having = (modifier: Member['modifier']) => members.filter((member) => member.modifier === modifier);
    return [
      ...(abstract ? [] : lists.map((list) => `new ${name}(${list});`)),
      ...lists.map((list) => subclass(`constructor() { super(${list}); }`)),
      ...[...having(undefined), ...having('protected')].map((member) => subclass(restated(member))),
      ...this.#read('this', having('protected'), DEPTH).map((use) => subclass(`async run() { ${use} }`)),
      ...this.#read(publicName(declared(this.#api, own) as Declaration), having('static'), DEPTH),
    ];
  }

  /** A hidden type has to be written out. */
  #spell(reference: Extract<Type, { kind: 'reference' }>): string {
    const target = declared(this.#api, reference.name) as Declaration;
    if (isNamed(target))
      return publicName(target) + (reference.argument ? `<${this.#types.type(reference.argument)}>` : '');
    if (this.#spelling > 3 || target.kind === 'enum' || target.kind === 'class') return 'Unspeakable';
    this.#spelling++;
    const text = this.#types.type(this.#unfold(reference));
    this.#spelling--;
    return text;
  }

  #unfold(type: Type): Type {
    const object = (members: Member[]): Type => ({ kind: 'object', members });
    if (type.kind === 'both') return object([...this.#membersOf(type.of), ...type.members]);
    if (type.kind === 'mapped')
      return object(
        this.#membersOf(type.of).map((member) => ({ ...member, ...MAPPINGS[type.name]?.(member) })),
      );
    if (type.kind !== 'reference') return type;
    const target = declared(this.#api, type.name) as Declaration;
    const filled = substitute(target, type.argument ?? target.generic?.fallback ?? keyword('unknown'));
    if (filled.kind === 'alias') return this.#unfold(filled.type);
    if (filled.kind === 'class') return object(filled.members.filter(isOpen));
    if (filled.kind !== 'interface') return type;
    return object([
      ...(filled.base ? this.#membersOf({ kind: 'reference', name: filled.base }) : []),
      ...filled.members,
    ]);
  }

  #behindAliases(declaration: Declaration | undefined): Declaration | undefined {
    return declaration?.kind === 'alias' && declaration.type.kind === 'reference'
      ? this.#behindAliases(declared(this.#api, declaration.type.name))
      : declaration;
  }

  #membersOf(type: Type): Member[] {
    const unfolded = this.#unfold(type);
    return unfolded.kind === 'object' ? unfolded.members : [];
  }

  /** Statements that rely on all that the type promises. */
  #receive(value: string, written: Type, depth: number): string[] {
    const type = this.#unfold(written);
    const inner = (access: string, part: Type) => this.#receive(access, part, depth - 1);
    const whole = `const held = ${value}; const whole: ${this.#types.type(written)} = held;`;
    const held = (test: string, uses: string[]) =>
      uses.map((use) => `const v${depth} = ${value}; if (${test}) { ${use} }`);
    if (depth <= 0) return [];
    switch (type.kind) {
      case 'keyword':
        return { void: [], any: [`${value}.whatever;`] }[type.name] ?? [whole];
      case 'or':
        return [
          whole,
          ...held(`v${depth} != null && typeof v${depth} !== '${type.other}'`, inner(`v${depth}`, type.of)),
        ];
      case 'list':
        return [whole, ...inner(`${value}[0]`, type.of)];
      case 'tuple':
        return [
          whole,
          ...type.elements.flatMap((element, index) =>
            inner(`${value}[${index}]${element.optional ? '!' : ''}`, element.type),
          ),
        ];
      case 'box': {
        const access = {
          Promise: `(await ${value})`,
          Set: `[...${value}][0]`,
          Map: `${value}.get('key')!`,
          Record: `${value}['key']`,
        };
        return [whole, ...inner(access[type.name], type.of)];
      }
      case 'object':
        return [whole, ...this.#read(value, type.members, depth)];
      case 'tagged':
        return [
          whole,
          ...type.variants.flatMap(({ tag, members }) =>
            held(`v${depth}.kind === '${tag}'`, this.#read(`v${depth}`, members, depth)),
          ),
        ];
      case 'function':
        return this.#call(value, type, depth);
      case 'reference':
        return [whole, `const numeric: number = ${value};`];
      default:
        return [whole];
    }
  }

  #read(value: string, members: Member[], depth: number): string[] {
    return members.flatMap((member) => {
      const access = `${value}.${member.name}`;
      return [
        member.readonly || isMethod(member) ? `${access};` : `${access} = ${NOTHING};`,
        ...this.#receive(access + (member.optional ? '!' : ''), member.type, depth - 1),
      ];
    });
  }

  #call(callee: string, { parameters, result }: Signature, depth: number): string[] {
    const calls = this.#lists(parameters, depth - 1).map((list) => `${callee}(${list})`);
    const ends = new Set([calls[0], calls.at(-1)]);
    return [
      ...calls.map((call) => `${call};`),
      ...[...ends].flatMap((call) => this.#receive(call ?? '', result, depth - 1)),
    ];
  }

  /** The shortest list of arguments, and then lists that try each value in each place. */
  #lists(parameters: Parameter[], depth: number): string[] {
    const values = parameters.map(({ type }) => this.#supply(type, depth));
    const required = parameters.filter(({ optional, rest }) => !optional && !rest).length;
    const first = values.map(([value]) => value);
    const varied = values.flatMap((choices, index) =>
      choices.map((value) => first.slice(0, Math.max(required, index + 1)).with(index, value)),
    );
    const repeated = parameters.at(-1)?.rest ? [[...first, first.at(-1)]] : [];
    return [...new Set([first.slice(0, required), ...varied, ...repeated].map((list) => list.join(', ')))];
  }

  /** Expressions that between them use all that the type allows. */
  #supply(written: Type, depth: number): string[] {
    const named = written.kind === 'reference' ? declared(this.#api, written.name) : undefined;
    const given = named && isNamed(named) ? [`some<${this.#types.type(written)}>()`] : [];
    const target = this.#behindAliases(named);
    const isClosed =
      target?.kind === 'class' &&
      target.members.some(({ modifier }) => modifier === 'private' || modifier === 'protected');
    const type = this.#unfold(written);
    // A class's method may take more, so an imitation cannot leave its parameter types to be inferred.
    const restated = (member: Member): Member =>
      member.type.kind === 'function' && member.method
        ? { ...member, type: { ...member.type, parameters: [] } }
        : member;
    const shape =
      target?.kind === 'class' && type.kind === 'object'
        ? { ...type, members: type.members.map(restated) }
        : type;
    const built = depth <= 0 || isClosed ? [] : this.#build(shape, depth);
    return built.length + given.length > 0 ? [...built, ...given] : [NOTHING];
  }

  #build(type: Type, depth: number): string[] {
    const inner = (part: Type) => this.#supply(part, depth - 1);
    switch (type.kind) {
      case 'keyword':
        return SAMPLES[type.name] ?? [type.name];
      case 'literals':
        return type.values.map((value) => `'${value}' as const`);
      case 'template':
        return [`'${type.prefix}-${type.hole === 'string' ? 'text' : 7}' as const`];
      case 'or':
        return [...inner(type.of), ...inner(keyword(type.other))];
      case 'list':
        return [...inner(type.of).map((value) => `[${value}]`), '[]', `some<${this.#types.type(type)}>()`];
      case 'tuple':
        return this.#lists(type.elements, depth - 1).map((list) => `[${list}]`);
      case 'box':
        return type.name === 'Record'
          ? inner(type.of).map((value) => `{ key: ${value} }`)
          : [`some<${this.#types.type(type)}>()`];
      case 'object':
        return this.#objects([], type.members, depth);
      case 'tagged':
        return type.variants.flatMap(({ tag, members }) => this.#objects([`kind: '${tag}'`], members, depth));
      case 'function':
        return this.#callbacks(type, depth);
      case 'reference': {
        const target = declared(this.#api, type.name);
        return target?.kind === 'enum' && isNamed(target)
          ? target.cases.map((name) => `${publicName(target)}.${name}`)
          : [];
      }
      default:
        return [];
    }
  }

  #objects(fixed: string[], members: Member[], depth: number): string[] {
    const entries = new Map(
      members.map((member) => [
        member,
        this.#supply(member.type, depth - 1).map((value) => `${member.name}: ${value}`),
      ]),
    );
    const others = (varied?: Member) =>
      members
        .filter((member) => member !== varied && !member.optional)
        .map((member) => entries.get(member)?.[0]);
    const varied = [...entries].flatMap(([member, choices]) =>
      choices.map((entry) => [...others(member), entry]),
    );
    return [...new Set([others(), ...varied].map((parts) => `{ ${[...fixed, ...parts].join(', ')} }`))];
  }

  #callbacks({ parameters, result }: Signature, depth: number): string[] {
    const names = parameters.map((_, index) => `p${depth}_${index}`);
    const uses = parameters.flatMap(({ type, optional }, index) =>
      this.#receive(names[index] + (optional ? '!' : ''), type, depth - 1),
    );
    return [
      ...this.#supply(result, depth - 1).map((value) => `() => (${value})`),
      ...uses.map((use) => `(${names.join(', ')}) => { async () => { ${use} }; return ${NOTHING}; }`),
    ];
  }
}

/** A module in which each line is a consumer of its own. */
export function consumersOf(api: Api, dice: Dice): string[] {
  const consumer = new Consumer(api, dice);
  const uses = api.declarations.filter(isNamed).flatMap((declaration) => {
    const all = [...new Set(consumer.usesOf(declaration))].filter((use) => !use.includes('Unspeakable'));
    return dice.shuffled(all).slice(0, MOST_LINES);
  });
  return [
    `import * as api from './index.js'; ${LISTED} declare function some<T>(): T;`,
    ...uses.map((use) => `async () => { ${use} };`),
  ];
}

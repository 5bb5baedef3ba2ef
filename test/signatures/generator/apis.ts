import type { Dice } from './dice.js';
import {
  type Api,
  type Declaration,
  type Generic,
  keyword,
  type Member,
  type Parameter,
  type Signature,
  type Type,
} from './model.js';

const PLAIN = ['string', 'number', 'boolean'];
const RARE = ['bigint', 'unknown', 'any', 'Date', 'object'];

/** Makes up the parts of an API. */
export class Inventor {
  readonly #dice: Dice;
  readonly #api: Api;
  #names = 0;
  #isGeneric = false;

  constructor(dice: Dice, api: Api) {
    this.#dice = dice;
    this.#api = api;
  }

  leaf(): Type {
    const dice = this.#dice;
    if (this.#isGeneric && dice.oneIn(2)) return { kind: 'parameter' };
    const named = this.#api.declarations.filter(({ kind }) => kind !== 'function' && kind !== 'variable');
    if (named.length > 0 && !dice.oneIn(3)) return this.#reference(dice.pick(named));
    if (dice.oneIn(5)) return { kind: 'literals', values: dice.several(1, 3, (index) => `v${index}`) };
    if (dice.oneIn(12)) return { kind: 'template', prefix: 'id', hole: dice.pick(['string', 'number']) };
    return keyword(dice.pick(dice.oneIn(6) ? RARE : PLAIN));
  }

  type(depth: number): Type {
    const dice = this.#dice;
    if (depth <= 0 || dice.oneIn(3)) return this.leaf();
    const inner = () => this.type(depth - 1);
    return dice.pick<() => Type>([
      () => ({ kind: 'or', of: inner(), other: dice.pick(['null', 'undefined', 'number', 'string']) }),
      () => ({ kind: 'list', of: inner(), readonly: dice.oneIn(3) }),
      () => ({ kind: 'tuple', elements: this.#parameters(depth - 1, 1) }),
      () => ({ kind: 'box', name: dice.pick(['Promise', 'Set', 'Map', 'Record']), of: inner() }),
      () => ({ kind: 'object', members: this.#members(depth - 1) }),
      () => this.signature(depth - 1),
      () => ({
        kind: 'tagged',
        variants: dice.several(2, 3, (index) => ({ tag: `t${index}`, members: [this.member(depth - 1)] })),
      }),
      () => ({
        kind: 'mapped',
        name: dice.pick(['Partial', 'Required', 'Readonly', 'Listed']),
        of: this.#objectLike(depth - 1),
      }),
      () => ({ kind: 'both', of: this.#objectLike(depth - 1), members: [this.member(depth - 1)] }),
    ])();
  }

  member(depth: number): Member {
    const dice = this.#dice;
    const name = `m${this.#names++}`;
    return dice.oneIn(4)
      ? { name, type: this.signature(depth), method: true }
      : { name, type: this.type(depth), optional: dice.oneIn(3), readonly: dice.oneIn(5) };
  }

  signature(depth: number): Signature {
    const result = this.#dice.oneIn(5) ? keyword('void') : this.type(depth);
    return { kind: 'function', parameters: this.#parameters(depth, 0), result };
  }

  /** A few types, each of which can use those before it, and then values that use them. */
  fill(): void {
    const dice = this.#dice;
    dice.several(0, 2, () =>
      this.#declare(dice.pick(['interface', 'interface', 'alias', 'alias', 'enum', 'class'])),
    );
    dice.several(1, 2, () =>
      this.#declare(dice.pick(['function', 'function', 'function', 'variable', 'class'])),
    );
    const last = this.#api.declarations.at(-1);
    if (last) last.access = dice.oneIn(6) ? 'default' : 'named';
  }

  #reference({ name, generic }: Declaration): Type {
    if (!generic || (generic.fallback && this.#dice.oneIn(2))) return { kind: 'reference', name };
    return {
      kind: 'reference',
      name,
      argument: structuredClone(generic.constraint) ?? keyword(this.#dice.pick(PLAIN)),
    };
  }

  #objectLike(depth: number): Type {
    const interfaces = this.#api.declarations.filter(({ kind }) => kind === 'interface');
    return interfaces.length > 0
      ? this.#reference(this.#dice.pick(interfaces))
      : { kind: 'object', members: this.#members(depth) };
  }

  #members(depth: number): Member[] {
    return this.#dice.several(1, 3, () => this.member(depth));
  }

  #parameters(depth: number, fewest: number): Parameter[] {
    const list: Parameter[] = this.#dice.several(fewest, 2, () => ({ type: this.type(depth) }));
    const last = list.at(-1);
    if (last && this.#dice.oneIn(3)) last[this.#dice.oneIn(3) ? 'rest' : 'optional'] = true;
    return list;
  }

  #generic(): Generic {
    const type = keyword(this.#dice.pick(['string', 'number']));
    return {
      constraint: this.#dice.oneIn(3) ? type : undefined,
      fallback: this.#dice.oneIn(3) ? { ...type } : undefined,
    };
  }

  #declare(kind: Declaration['kind']): void {
    const dice = this.#dice;
    const { declarations, id } = this.#api;
    const name = `${kind.charAt(0).toUpperCase()}${declarations.length}_${id}`;
    const generic = kind !== 'enum' && kind !== 'variable' && dice.oneIn(4) ? this.#generic() : undefined;
    const head = { name, generic, access: dice.pick(['hidden', 'named']) };
    const asValue = { ...head, access: dice.pick(['named', 'named', 'namespace']) };
    this.#isGeneric = generic !== undefined;
    const makers: Record<typeof kind, () => Declaration> = {
      interface: () => ({
        ...head,
        ...(dice.oneIn(10) && { access: 'global' }),
        kind: 'interface',
        base: declarations.find((other) => other.kind === 'interface' && !other.generic && dice.oneIn(2))
          ?.name,
        members: [
          ...this.#members(1),
          ...(!generic && dice.oneIn(6)
            ? [{ name: 'next', optional: true, type: { kind: 'reference' as const, name } }]
            : []),
        ],
      }),
      alias: () => ({
        ...head,
        kind: 'alias',
        type:
          generic && dice.oneIn(2)
            ? { kind: 'conditional', test: dice.pick(PLAIN), yes: this.type(1), no: this.type(1) }
            : this.type(2),
      }),
      enum: () => ({ ...head, kind: 'enum', cases: dice.several(2, 3, (index) => `C${index}`) }),
      class: () => this.#class({ ...head, access: dice.pick(['hidden', 'named', 'named', 'type-only']) }),
      function: () => ({
        ...asValue,
        kind: 'function',
        overloads: dice.several(1, dice.oneIn(3) ? 3 : 1, () => this.signature(dice.pick([0, 1, 2]))),
      }),
      variable: () => ({ ...asValue, kind: 'variable', type: this.type(2) }),
    };
    declarations.push(makers[kind]());
    this.#isGeneric = false;
  }

  #class(head: Pick<Declaration, 'name' | 'access' | 'generic'>): Declaration {
    const dice = this.#dice;
    const abstract = dice.oneIn(4);
    const modifiers = [
      'protected',
      'private',
      'accessor',
      head.generic ? undefined : 'static',
      abstract ? 'abstract' : undefined,
    ] as const;
    const members = this.#members(1).map((member) => ({
      ...member,
      modifier: dice.oneIn(2) ? dice.pick(modifiers) : undefined,
    }));
    return { ...head, kind: 'class', abstract, members, parameters: this.#parameters(1, 0) };
  }
}

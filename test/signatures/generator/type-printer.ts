import type { Dice } from './dice.js';
import type { Generic, Member, Parameter, Signature, Type } from './model.js';

type Reference = Extract<Type, { kind: 'reference' }>;

/** Writes types, choosing by the dice among spellings that mean the same. */
export class TypePrinter {
  readonly #dice: Dice;
  readonly #refer: (reference: Reference) => string;
  readonly #variable: string;
  readonly #argument: string;

  constructor(dice: Dice, refer: (reference: Reference) => string) {
    this.#dice = dice;
    this.#refer = refer;
    this.#variable = dice.pick(['T', 'Item']);
    this.#argument = dice.pick(['a', 'input']);
  }

  type(type: Type): string {
    const dice = this.#dice;
    const union = (parts: string[]) => `(${dice.shuffled(parts).join(' | ')})`;
    switch (type.kind) {
      case 'keyword':
        return type.name === 'boolean' && dice.oneIn(6) ? '(true | false)' : type.name;
      case 'literals':
        return union(type.values.map((value) => `'${value}'`));
      case 'template':
        return `\`${type.prefix}-\${${type.hole}}\``;
      case 'or':
        return union([this.type(type.of), type.other]);
      case 'tuple':
        return `[${type.elements.map((element) => this.#element(element)).join(', ')}]`;
      case 'object':
        return this.object(type.members);
      case 'tagged':
        return union(
          type.variants.map(({ tag, members }) =>
            this.object([{ name: 'kind', type: { kind: 'literals', values: [tag] } }, ...members]),
          ),
        );
      case 'function':
        return dice.oneIn(5) ? `{ ${this.signature(type)} }` : `(${this.signature(type, ' =>')})`;
      case 'both':
        return `(${dice.shuffled([this.type(type.of), this.object(type.members)]).join(' & ')})`;
      case 'conditional':
        return `([${this.#variable}] extends [${type.test}] ? ${this.type(type.yes)} : ${this.type(type.no)})`;
      case 'reference':
        return this.#refer(type);
      case 'parameter':
        return this.#variable;
      default:
        return this.#wrapper(type, this.type(type.of));
    }
  }

  object(members: readonly Member[]): string {
    return `{ ${this.#dice.shuffled(members.map((member) => this.member(member))).join('; ')} }`;
  }

  member({ name, type, optional, readonly, method }: Member): string {
    const key = name + (optional ? '?' : '');
    if (method && type.kind === 'function') return key + this.signature(type);
    return `${readonly ? 'readonly ' : ''}${key}: ${this.type(type)}`;
  }

  signature({ parameters, result }: Signature, arrow = ':'): string {
    return `${this.parameters(parameters)}${arrow} ${this.type(result)}`;
  }

  parameters(parameters: readonly Parameter[]): string {
    const written = parameters.map(({ type, optional, rest }, index) => {
      const name = this.#argument + index;
      return rest ? `...${name}: ${this.type(type)}[]` : `${name}${optional ? '?' : ''}: ${this.type(type)}`;
    });
    return `(${written.join(', ')})`;
  }

  generic(generic: Generic | undefined): string {
    if (!generic) return '';
    const { constraint, fallback } = generic;
    return `<${this.#variable}${constraint ? ` extends ${this.type(constraint)}` : ''}${fallback ? ` = ${this.type(fallback)}` : ''}>`;
  }

  #element({ type, optional, rest }: Parameter): string {
    return rest ? `...${this.type(type)}[]` : this.type(type) + (optional ? '?' : '');
  }

  #wrapper(type: Extract<Type, { kind: 'list' | 'box' | 'mapped' }>, inner: string): string {
    const dice = this.#dice;
    if (type.kind === 'list') {
      return dice.pick(
        type.readonly
          ? [`(readonly ${inner}[])`, `ReadonlyArray<${inner}>`]
          : [`${inner}[]`, `Array<${inner}>`],
      );
    }
    if (type.name === 'Record') return dice.pick([`Record<string, ${inner}>`, `{ [key: string]: ${inner} }`]);
    return type.name === 'Map' ? `Map<string, ${inner}>` : `${type.name}<${inner}>`;
  }
}

export const LISTED = 'type Listed<T> = { [K in keyof T]: T[K][] };';

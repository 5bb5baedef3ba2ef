import type { Dice } from './dice.js';
import {
  type Api,
  type Declaration,
  declared,
  type Member,
  nodesIn,
  substitute,
  type Type,
} from './model.js';
import { LISTED, TypePrinter } from './type-printer.js';

const THROWS = '{ throw 0; }';
const PRELUDE = `${LISTED}\ndeclare function some<T>(): T;`;

/** Writes an API as files. All that the dice choose here is a pure refactor of any other choice. */
class Author {
  readonly #api: Api;
  readonly #dice: Dice;
  readonly #types: TypePrinter;
  readonly #suffix: string;

  constructor(api: Api, dice: Dice) {
    this.#api = api;
    this.#dice = dice;
    this.#suffix = dice.pick(['', '', 'Renamed']);
    this.#types = new TypePrinter(dice, (reference) => this.#refer(reference));
  }

  files(): Record<string, string> {
    const dice = this.#dice;
    const { declarations } = this.#api;
    const texts = new Map(declarations.map((declaration) => [declaration, this.#declaration(declaration)]));
    const local = declarations.filter(({ access }) => access !== 'global');
    const module = (own: Declaration[], ...more: string[]) =>
      [...dice.shuffled(own).map((declaration) => texts.get(declaration)), PRELUDE, ...more, ''].join('\n');
    if (dice.oneIn(2)) return { 'index.ts': module(declarations, this.#exports(local), 'export {};') };

    const names = (list: Declaration[]) =>
      `{ ${local
        .filter((one) => list.includes(one))
        .map((one) => this.#bound(one))
        .join(', ')} }`;
    const left = declarations.filter(() => dice.oneIn(2));
    const right = declarations.filter((declaration) => !left.includes(declaration));
    const barrel = `export * from './left.js';\nexport * from './right.js';\n`;
    const index = dice.pick([
      `import ${names(local)} from './all.js';\n${this.#exports(local)}\n`,
      `import './all.js';\n${this.#exports(local, " from './all.js'")}\nexport {};\n`,
    ]);
    return {
      'left.ts': module(left, `import ${names(right)} from './right.js';`, `export ${names(left)};`),
      'right.ts': module(right, `import ${names(left)} from './left.js';`, `export ${names(right)};`),
      'all.ts': barrel,
      ...(dice.oneIn(2)
        ? { 'index.ts': index }
        : {
            'index.ts': `export * from './public.js';\n${this.#exports(
              local.filter(({ access }) => access === 'default'),
              " from './all.js'",
            )}\n`,
            'public.ts': index,
          }),
    };
  }

  #exports(declarations: Declaration[], from = ''): string {
    const lines = declarations
      .filter(({ access }) => access !== 'hidden')
      .map((declaration) => {
        const { access, name } = declaration;
        const given = { default: 'default', namespace: `N${name}` }[access as string] ?? name;
        return `export ${access === 'type-only' ? 'type ' : ''}{ ${this.#bound(declaration)} as ${given} }${from};`;
      });
    return lines.join('\n');
  }

  #name({ name, access }: Declaration): string {
    return access === 'global' || access === 'namespace' ? name : name + this.#suffix;
  }

  /** The name that the declaration takes up in its file. */
  #bound(declaration: Declaration): string {
    return declaration.access === 'namespace' ? `N${declaration.name}` : this.#name(declaration);
  }

  #refer({ name, argument }: Extract<Type, { kind: 'reference' }>): string {
    const target = declared(this.#api, name) as Declaration;
    const isInlined =
      target.access === 'hidden' &&
      !nodesIn(target).some((node) => 'name' in node && node !== target && node.name === name);
    const given = argument ?? target.generic?.fallback;
    const filled = given && target.generic ? substitute(target, given) : target;
    if (
      isInlined &&
      (!given || given.kind === 'keyword') &&
      !(target.generic && !given) &&
      this.#dice.oneIn(4)
    ) {
      if (filled.kind === 'alias' && !nodesIn(target).some((node) => 'test' in node))
        return this.#types.type(filled.type);
      if (filled.kind === 'interface' && !filled.base) return this.#types.object(filled.members);
    }
    return this.#name(target) + (argument ? `<${this.#types.type(argument)}>` : '');
  }

  #declaration(declaration: Declaration): string {
    const text = this.#body(declaration, this.#name(declaration), this.#types.generic(declaration.generic));
    if (declaration.access === 'global') return `declare global {\n${text}\n}`;
    return declaration.access === 'namespace'
      ? `namespace N${declaration.name} {\n${text.replace(/^/gm, 'export ')}\n}`
      : text;
  }

  #body(declaration: Declaration, name: string, generic: string): string {
    const [dice, types] = [this.#dice, this.#types];
    switch (declaration.kind) {
      case 'interface':
        return this.#interface(declaration, name, generic);
      case 'alias':
        return `type ${name}${generic} = ${types.type(declaration.type)};`;
      case 'enum':
        return `enum ${name} { ${declaration.cases.map((one, index) => (dice.oneIn(2) ? one : `${one} = ${index}`)).join(', ')} }`;
      case 'variable':
        return dice.oneIn(2)
          ? `const ${name} = some<${types.type(declaration.type)}>();`
          : `declare const ${name}: ${types.type(declaration.type)};`;
      case 'function':
        return this.#function(declaration, name, generic);
      case 'class':
        return [
          `${declaration.abstract ? 'abstract ' : ''}class ${name}${generic} {`,
          `  ${declaration.closed ? 'private ' : ''}constructor${types.parameters(declaration.parameters)} {}`,
          ...dice.shuffled(declaration.members).map((member) => `  ${this.#classMember(member)}`),
          '}',
        ].join('\n');
    }
  }

  #interface(
    { members, base, access }: Extract<Declaration, { kind: 'interface' }>,
    name: string,
    generic: string,
  ): string {
    const [dice, types] = [this.#dice, this.#types];
    const parent = declared(this.#api, base);
    const head = `interface ${name}${generic}${parent ? ` extends ${this.#name(parent)}` : ''}`;
    const [first, others] = [types.object(members.slice(0, 1)), types.object(members.slice(1))];
    const isPlain = !parent && access !== 'global';
    return dice.pick([
      `${head} ${types.object(members)}`,
      `${head} ${first}\n${head} ${others}`,
      ...(isPlain && !generic
        ? [`interface Base${name} ${first}\n${head} extends Base${name} ${others}`]
        : []),
      ...(isPlain && access === 'hidden' ? [`type ${name}${generic} = ${types.object(members)};`] : []),
    ]);
  }

  #function(
    { overloads }: Extract<Declaration, { kind: 'function' }>,
    name: string,
    generic: string,
  ): string {
    const types = this.#types;
    const [only] = overloads;
    if (!only || overloads.length > 1) {
      const heads = overloads.map((signature) => `function ${name}${generic}${types.signature(signature)};`);
      return [...heads, `function ${name}(...all: any[]): any ${THROWS}`].join('\n');
    }
    return this.#dice.pick([
      `function ${name}${generic}${types.signature(only)} ${THROWS}`,
      `function ${name}${generic}${types.parameters(only.parameters)} { return some<${types.type(only.result)}>(); }`,
      `const ${name} = ${generic}${types.signature(only)} => ${THROWS};`,
    ]);
  }

  #classMember(member: Member): string {
    const { name, type, modifier, optional, readonly, method } = member;
    const types = this.#types;
    const isMethod = method && type.kind === 'function';
    if (modifier === 'accessor' && !isMethod && !optional) {
      const setter = readonly ? '' : ` set ${name}(value: ${types.type(type)}) {}`;
      return `get ${name}(): ${types.type(type)} ${THROWS}${setter}`;
    }
    const text = `${modifier && modifier !== 'accessor' ? `${modifier} ` : ''}${types.member(member)}`;
    if (modifier === 'abstract') return `${text};`;
    return isMethod ? `${text} ${THROWS}` : `${text} = some<never>();`;
  }
}

export function filesOf(api: Api, dice: Dice): Record<string, string> {
  return new Author(api, dice).files();
}

import { flavourOf, withoutExtension } from '../../../project/extensions.js';
import { ts } from '../../../syntax/ts.js';
import { remember } from '../../../support/memo.js';
import type { ApiSide } from '../../../api/surface/side.js';
import { type PublicName, publicNamesIn } from '../../../api/surface/surface.js';
import { symbolNameOf } from '../../../api/surface/symbols.js';

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

const NOT_A_USE = /'(?:[^'\\]|\\.)*'|(?<!\.)\.\w+|(?<=[{,;(]\s+|\()\w+\??:/g;

const EFFORT = 6000;

/** Code less its strings, members and keys, in which any word may stand. */
export function withoutNames(code: string): string {
  return code.replace(NOT_A_USE, '');
}

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

export function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function specifierFor(entryPath: string): string {
  return `./${withoutExtension(entryPath)}.${flavourOf(entryPath)}js`;
}

function isKeyword(name: string): boolean {
  const keyword = ts.identifierToKeywordKind(ts.factory.createIdentifier(name));
  return keyword !== undefined && keyword <= ts.SyntaxKind.LastFutureReservedWord;
}

/** The imports and declarations that the drafts of one witness draw on. Each takes only those that it mentions. */
export class WitnessDraft {
  readonly side: ApiSide;
  readonly entryPath: string;
  readonly #taken = new Set<string>(['any', 'await', 'arguments']);
  readonly #imports = new Map<string, { local: string; name: string; specifier: string }>();
  readonly #declarations = new Map<string, { local: string; text: string }>();

  #effort = EFFORT;

  constructor(side: ApiSide, entryPath: string) {
    this.side = side;
    this.entryPath = entryPath;
    for (const names of publicNamesIn(side).values())
      for (const {
        names: [first = ''],
      } of names)
        this.#taken.add(first);
  }

  /** Whether there is effort left for one more piece. Types and choices multiply, so past a fixed count the plainest text must do. */
  affords(): boolean {
    return this.#effort-- > 0;
  }

  /** A name that nothing else in the witness has. */
  fresh(wanted: string): string {
    const base = isIdentifier(wanted) && !isKeyword(wanted) && !wanted.startsWith('__') ? wanted : 'value';
    let name = base;
    for (let suffix = 2; this.#taken.has(name); suffix++) name = `${base}${suffix}`;
    this.#taken.add(name);
    return name;
  }

  /** A name for a local that is never in scope together with another of its kind. */
  local(wanted: string): string {
    return remember(this.#declarations, `local ${wanted}`, () => ({ local: this.fresh(wanted), text: '' }))
      .local;
  }

  /** How the witness refers to an export, which it imports. */
  imported({ entryPath, names: [name = '', ...inner], export: found }: PublicName): string {
    if (found.ambient && isIdentifier(name) && inner.length === 0 && !found.symbol.name.startsWith('"'))
      return name;
    const { local } = remember(this.#imports, `${entryPath}\0${name}`, () => {
      const isFree =
        isIdentifier(name) &&
        !isKeyword(name) &&
        name !== 'any' &&
        ![...this.#imports.values()].some((other) => other.local === name);
      const hint = inner.length === 0 ? symbolNameOf(found.symbol) : name;
      return {
        local: isFree ? name : this.fresh(hint === 'default' || hint === 'export=' ? 'main' : hint),
        name,
        specifier: specifierFor(entryPath),
      };
    });
    return [local, ...inner].join('.');
  }

  /** How the witness can refer to a symbol, if it can. */
  reference(symbol: ts.Symbol): string | undefined {
    const names = publicNamesIn(this.side).get(symbol) ?? [];
    const name = names.find(({ entryPath }) => entryPath === this.entryPath) ?? names[0];
    return name && this.imported(name);
  }

  /** A constant of this type, from wherever a consumer would get one. */
  given(wanted: string, typeText: string): string {
    return remember(this.#declarations, `${wanted}\0${typeText}`, () => {
      const local = this.fresh(wanted);
      return { local, text: `declare const ${local}: ${typeText};` };
    }).local;
  }

  /** A whole module around some statements. */
  finish(body: string): string {
    const mentions = (text: string, name: string): boolean =>
      withoutNames(text)
        .split(/[^\p{ID_Continue}$]+/u)
        .includes(name);
    const declarations = [...this.#declarations.values()].filter(
      ({ local, text }) => text && mentions(body, local),
    );
    const code = [...declarations.map(({ text }) => text), body].join('\n');
    const bySpecifier = new Map<string, string[]>();
    for (const { local, name, specifier } of this.#imports.values()) {
      const binding = local === name ? name : `${isIdentifier(name) ? name : quoted(name)} as ${local}`;
      if (mentions(code, local)) remember(bySpecifier, specifier, () => []).push(binding);
    }
    const imports = [...bySpecifier].map(([specifier, bindings]) => {
      const [, onlyDefault] = (bindings.length === 1 && /^default as (.+)/.exec(bindings.join())) || [];
      return `import ${onlyDefault ?? `{ ${bindings.join(', ')} }`} from ${quoted(specifier)};`;
    });
    return `${imports.join('\n') || `import ${quoted(specifierFor(this.entryPath))};`}\n\n${code}\n`;
  }
}

function indented(statements: string): string {
  return statements.replace(/^(?=.)/gm, '  ');
}

export function block(statements: string): string {
  return `{\n${indented(statements)}\n}`;
}

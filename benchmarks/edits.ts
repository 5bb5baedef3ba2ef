import { posix } from 'node:path';
import { type Mutation, ts } from 'prewrite';
import { randomFrom } from './measure.js';
import { CONFIG_PATH, type Files } from './projects.js';

export const EDIT_KINDS = [
  'body',
  'signature',
  'hub signature',
  'break',
  'import',
  'new file',
  '50 files',
  'config',
] as const;
export type EditKind = (typeof EDIT_KINDS)[number];

/** An exported function, by the places where text can be added to it. */
interface Site {
  readonly body: number;
  readonly firstParameter: number;
  readonly lastParameter: number;
  readonly parameterCount: number;
}

function sitesIn(text: string): Site[] {
  const { statements } = ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest);
  const overloaded = new Set(
    statements
      .filter((node) => ts.isFunctionDeclaration(node) && !node.body)
      .map((node) => (node as ts.FunctionDeclaration).name?.text),
  );
  return statements.flatMap((node) => {
    const isExported =
      ts.canHaveModifiers(node) && node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);
    const [variable] = ts.isVariableStatement(node) ? node.declarationList.declarations : [];
    const value = variable ? !variable.type && variable.initializer : node;
    if (
      !isExported ||
      !value ||
      !(ts.isFunctionDeclaration(value) || ts.isArrowFunction(value)) ||
      overloaded.has(value.name?.text ?? '')
    )
      return [];
    const { body, parameters } = value;
    if (
      !body ||
      !ts.isBlock(body) ||
      parameters.some(
        ({ dotDotDotToken, name }) => dotDotDotToken ?? (ts.isIdentifier(name) && name.text === 'this'),
      )
    )
      return [];
    const lastParameter = parameters.at(-1)?.end ?? parameters.pos;
    return [
      {
        body: body.statements.pos,
        firstParameter: parameters.pos,
        lastParameter,
        parameterCount: parameters.length,
      },
    ];
  });
}

const insert = (text: string, at: number, added: string): string =>
  text.slice(0, at) + added + text.slice(at);
const HUBS = 5;

/** Draws edits by seed. No two give the same text. */
export class Edits {
  readonly #files: Readonly<Files>;
  readonly #random: () => number;
  readonly #sites = new Map<string, Site[]>();
  /** The files that export a function, the most imported first. */
  readonly #paths: string[];
  #serial = 0;

  constructor(files: Readonly<Files>, seed: number) {
    this.#files = files;
    this.#random = randomFrom(seed);
    const importers = new Map<string, number>();
    for (const [path, text] of Object.entries(files)) {
      for (const [, specifier = ''] of text.matchAll(/from ['"](\.[^'"]*?)(?:\.[jt]s)?['"]/g)) {
        const target = `${posix.join(posix.dirname(path), specifier)}.ts`;
        importers.set(target, (importers.get(target) ?? 0) + 1);
      }
      if (path.endsWith('.ts')) this.#sites.set(path, sitesIn(text));
    }
    this.#paths = [...this.#sites]
      .filter(([, sites]) => sites.length > 0)
      .map(([path]) => path)
      .sort((a, b) => (importers.get(b) ?? 0) - (importers.get(a) ?? 0));
  }

  /** The new texts by path. */
  next(kind: EditKind): Files {
    const serial = `${++this.#serial}x${Math.floor(this.#random() * 1e6)}`;
    // One edit in five lands in a hub.
    const path = this.#pick(
      kind === 'hub signature' || this.#random() < 0.2 ? this.#paths.slice(0, HUBS) : this.#paths,
    );
    const text = this.#files[path] ?? '';
    const site = this.#pick(this.#sites.get(path) ?? []);
    const comma = site.parameterCount > 0 ? ', ' : '';
    const added = `${posix.dirname(path)}/added${serial}.ts`;
    switch (kind) {
      case 'body':
        return {
          [path]: insert(text, site.body, `\n  if (Math.random() > 2) throw new Error('${serial}');`),
        };
      case 'signature':
      case 'hub signature':
        return { [path]: insert(text, site.lastParameter, `${comma}_extra${serial}?: unknown`) };
      case 'break':
        return { [path]: insert(text, site.firstParameter, `needed: '${serial}'${comma}`) };
      case 'import': {
        const leaves = this.#paths.filter(
          (other) => other !== path && posix.dirname(other) === posix.dirname(path),
        );
        const target = posix.relative(
          posix.dirname(path),
          this.#pick(leaves.length > 0 ? leaves : this.#paths),
        );
        return {
          [path]: `${text}\nimport type * as imported${serial} from './${target.replace(/\.ts$/, '.js')}';\n`,
        };
      }
      case 'new file':
        return {
          [added]: `export function added${serial}(count: number): number {\n  return count > 0 ? count : 0;\n}\n`,
        };
      case '50 files': {
        const many: Files = {};
        while (Object.keys(many).length < Math.min(50, this.#paths.length))
          Object.assign(many, this.next('body'));
        return many;
      }
      case 'config':
        return { [CONFIG_PATH]: `${JSON.stringify([{ path: `/${serial}` }], null, 2)}\n` };
    }
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.#random() * items.length)] as Item;
  }
}

export function asMutations(edit: Readonly<Files>): Mutation[] {
  return Object.entries(edit).map(([target, content]) => ({ operation: 'write_file', target, content }));
}

import { directoryOf, joinPath } from '../../files/paths.js';
import { remember } from '../../support/memo.js';
import { compareText } from '../../support/order.js';
import { digest } from '../../support/text.js';
import type { ForeignName } from '../../syntax/foreign-names.js';
import { parse } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';

/*
 * The compiler makes `any` of a type that it cannot find, and of every union that holds one. So each such
 * name gets a class of its own here, which equals only a class from the same place.
 */

const FOLDER = 'node_modules/.unresolved/';
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const origins = new WeakMap<ts.SourceFile, string>();

const GLOBAL_ORIGIN = 'the global scope';

interface NameTree {
  typeParameters: number;
  readonly keys: Set<string>;
  readonly members: Map<string, NameTree>;
}

/** Where an import that cannot be resolved would lead, however it is spelled. */
export function unresolvedOriginOf(importer: string, specifier: string): string {
  if (!specifier.startsWith('.')) return specifier.replace(/^node:/, '');
  return `./${joinPath(directoryOf(importer), specifier)
    .replace(/\.[cm]?[jt]sx?$/, '')
    .replace(/\/index$/, '')}`;
}

/** The origin that a node stands in for; undefined for a real declaration. */
export function placeholderOrigin(node: ts.Node): string | undefined {
  return origins.get(node.getSourceFile());
}

/** Whether a member is there only because some code on this side indexes its placeholder by that key. */
export function isPlaceholderKey(declaration: ts.Node): boolean {
  return (
    ts.isPropertyDeclaration(declaration) &&
    !declaration.modifiers &&
    placeholderOrigin(declaration) !== undefined
  );
}

/** The export through which `export * from` shows that it passes on an unresolved module. */
function starExportName(origin: string): string {
  return `* from '${origin}'`;
}

function emptyTree(): NameTree {
  return { typeParameters: 0, keys: new Set(), members: new Map() };
}

function treeOf(uses: readonly ForeignName[]): NameTree {
  const root = emptyTree();
  for (const { names, typeArguments, keys = [] } of uses) {
    let node = root;
    // `import React from 'react'` and `import * as React from 'react'` give the same `React.FC`.
    for (const name of names[0] === 'default' && names.length > 1 ? names.slice(1) : names) {
      if (IDENTIFIER.test(name)) node = remember(node.members, name, emptyTree);
    }
    node.typeParameters = Math.max(node.typeParameters, typeArguments);
    for (const key of keys) node.keys.add(key);
  }
  return root;
}

function declare(
  name: string,
  { typeParameters, keys, members }: NameTree,
  owner: string,
  prefix: string,
): string {
  const parameters = Array.from({ length: typeParameters }, (_, index) => `T${index}`);
  const list =
    typeParameters > 0 ? `<${parameters.map((parameter) => `${parameter} = any`).join(', ')}>` : '';
  const uses = `[${parameters.join(', ')}]`;
  const mark = `readonly ${JSON.stringify(`${name} of ${owner}`)}: (uses: ${uses}) => ${uses}`;
  const keyed = [...keys]
    .sort(compareText)
    .map(
      (key) =>
        `${JSON.stringify(key)}: { readonly ${JSON.stringify(`${key} in ${name} of ${owner}`)}: ${uses} };`,
    );
  const inner =
    members.size > 0 ? `${prefix}namespace ${name} { ${declareAll(members, `${owner} ${name}`, '')} }` : '';
  return `${prefix}class ${name}${list} { constructor(...args: any[]); ${keyed.join(' ')} ${mark} }\n${inner}`;
}

function declareAll(members: ReadonlyMap<string, NameTree>, owner: string, prefix: string): string {
  return [...members]
    .filter(([name]) => !RESERVED.has(name))
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, tree]) => declare(name, tree, owner, prefix))
    .join('\n');
}

/** Member names that cannot name a class. */
const RESERVED: ReadonlySet<string> = new Set(
  'break case catch class const continue debugger default delete do else enum export extends false finally for function if implements import in instanceof new null return super switch this throw true try typeof var void while with'.split(
    ' ',
  ),
);

function parsePlaceholder(origin: string, text: string): ts.SourceFile {
  const file = parse(`${FOLDER}${digest(origin).slice(0, 16)}.d.ts`, text);
  origins.set(file, origin);
  return file;
}

export function modulePlaceholder(origin: string, uses: readonly ForeignName[]): ts.SourceFile {
  const { members } = treeOf(uses);
  const names = [...members.keys()].filter((name) => !RESERVED.has(name)).sort(compareText);
  const whole = members.get('default') ?? emptyTree();
  return parsePlaceholder(
    origin,
    `${declareAll(members, origin, 'export declare ')}
    ${declare('$default', whole, origin, 'declare ')}
    declare namespace $default { export { ${names.join(', ')} } }
    declare const $star: unknown;
    export { $default as default, $star as ${JSON.stringify(starExportName(origin))} };`,
  );
}

export function globalPlaceholder(uses: readonly ForeignName[]): ts.SourceFile {
  return parsePlaceholder(GLOBAL_ORIGIN, declareAll(treeOf(uses).members, GLOBAL_ORIGIN, 'declare '));
}

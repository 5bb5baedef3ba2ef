import { ancestorsOf, joinPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { gateCache } from '../support/cache.js';
import { matchesGlobs } from '../support/globs.js';
import { remember } from '../support/memo.js';
import { plainText } from '../support/text.js';

/** Set, unset with `-`, given a value, or not specified. */
export type Attribute = boolean | string | undefined;

interface Line {
  readonly glob: string;
  readonly attributes: ReadonlyMap<string, Attribute>;
}

const linesByText = gateCache<Line[]>((_lines, text) => 10 * text.length);

function parseAttribute(word: string): [string, Attribute] {
  if (word.startsWith('-')) return [word.slice(1), false];
  if (word.startsWith('!')) return [word.slice(1), undefined];
  const [name = '', value] = word.split('=');
  return [name, value ?? true];
}

function parseLines(text: string): Line[] {
  return plainText(text)
    .split('\n')
    .flatMap((line) => {
      const [, quoted, bare, rest = ''] = /^\s*(?:"([^"]+)"|([^\s#!]\S*))\s+(.*)/.exec(line) ?? [];
      const pattern = (quoted ?? bare)?.replace(/[(){}]/g, '\\$&');
      if (pattern === undefined) return [];
      const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
      return [{ glob, attributes: new Map(rest.trim().split(/\s+/).map(parseAttribute)) }];
    });
}

/** The globs for which the text of a .gitattributes file sets an attribute. */
export function patternsSetting(text: string, name: string): string[] {
  return parseLines(text)
    .filter(({ attributes }) => isSet(attributes.get(name)))
    .map(({ glob }) => glob);
}

export function isSet(attribute: Attribute): boolean {
  return attribute === true || attribute === 'true';
}

/** What the tree's .gitattributes files say about a path. The nearest file's last matching line decides. */
export function attributeOf(tree: Tree, path: string, name: string): Attribute {
  for (const directory of ancestorsOf(path)) {
    const text = tree.read(joinPath(directory, '.gitattributes'));
    if (!text?.includes(name)) continue;
    const below = directory === '' ? path : path.slice(directory.length + 1);
    const line = remember(linesByText(), text, () => parseLines(text)).findLast(
      ({ glob, attributes }) => attributes.has(name) && matchesGlobs(below, [glob]),
    );
    if (line) return line.attributes.get(name);
  }
  return undefined;
}

import { withLineFeeds, yaml } from './yaml.js';

/** A piece of a file, and the line that it is on. */
export interface Word {
  readonly text: string;
  readonly line: number;
}

export interface YamlEntry {
  readonly key: Word;
  readonly value: unknown;
}

/** A YAML document of names and lists of names, read with their lines. Nothing counts as an empty collection. */
export interface LocatedYaml {
  readonly root: unknown;
  /** The first syntax error. */
  readonly fault?: Word;
  /** Undefined unless the node is a mapping. */
  entries(node: unknown): YamlEntry[] | undefined;
  /** Undefined unless the node is a scalar or a list of scalars. */
  words(node: unknown): Word[] | undefined;
}

export function readYaml(text: string, firstLine: number = 1): LocatedYaml {
  const { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } = yaml();
  const lineCounter = new LineCounter();
  const document = parseDocument(withLineFeeds(text), { lineCounter, prettyErrors: false });
  const lineAt = (offset: number = 0): number => lineCounter.linePos(offset).line + firstLine - 1;
  const resolve = (node: unknown): unknown => (isAlias(node) ? (node.resolve(document) ?? node) : node);
  const isNothing = (node: unknown): boolean => node === null || (isScalar(node) && node.value === null);
  // The source is the name as typed: `0001` stays `0001`.
  const wordOf = (node: unknown): Word | undefined =>
    isScalar(node) && !isNothing(node) && node.tag === undefined
      ? { text: (node.source ?? '').trim(), line: lineAt(node.range?.[0]) }
      : undefined;
  const [error] = document.errors;

  return {
    root: document.contents,
    fault: error && { text: `${error.message}.`, line: lineAt(error.pos[0]) },
    entries(written) {
      const node = resolve(written);
      if (isNothing(node)) return [];
      if (!isMap(node)) return undefined;
      const entries = node.items.map(({ key, value }) => ({ key: wordOf(key), value: resolve(value) }));
      return entries.every((entry): entry is YamlEntry => entry.key !== undefined) ? entries : undefined;
    },
    words(written) {
      const node = resolve(written);
      if (isNothing(node)) return [];
      const words = (isSeq(node) ? node.items : [node]).map((item) => wordOf(resolve(item)));
      return words.every((word) => word !== undefined) ? words : undefined;
    },
  };
}

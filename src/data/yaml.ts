import type * as Yaml from 'yaml';
import { lazyLibrary } from '../support/lazy.js';
import { isRecord } from '../support/record.js';
import {
  DataFault,
  type DataNode,
  type Duplicate,
  type KeyedMember,
  listNode,
  objectNode,
  type Span,
} from './data-node.js';
import { canonical } from './data-path.js';

export const yaml: () => typeof Yaml = lazyLibrary<typeof Yaml>('yaml');

/** How many values the aliases of one file may stand for. */
const MOST_ALIASED_VALUES = 500_000;

/** Helm, Jinja or ERB, which is YAML only once it is rendered. `${{ … }}` is an ordinary string. */
export function isTemplate(path: string, text: string): boolean {
  return (
    /^[ \t]*(\{\{|\{%|<%)|(?<!\$)\{\{-?\s*(\.\w|(include|template|toYaml)\s)|<%=/m.test(text) ||
    (/(^|[/._-])(templates?|tpl|tmpl|j2)[/._-]/i.test(path) && /(?<!\$)\{\{/.test(text))
  );
}

/** YAML counts a lone CR as a line break, and the parser does not: one comment would swallow the file. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** The plain value of one YAML or JSON document. Throws the parser's error, with its line if `showsPlace`. */
export function yamlValue(text: string, showsPlace: boolean = true): unknown {
  return yaml().parse(withLineFeeds(text), { logLevel: 'error', merge: true, prettyErrors: showsPlace });
}

export function parseYaml(text: string, duplicates: Duplicate[]): DataNode[] {
  // The library's own search for duplicate keys costs the square of their number.
  const documents = yaml().parseAllDocuments(withLineFeeds(text), {
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = 'empty' in documents ? documents.errors : documents.flatMap(({ errors }) => errors);
  if (error?.code === 'RESOURCE_EXHAUSTION') throw new RangeError(error.message);
  if (error) throw new DataFault(error.message, error.pos[0]);
  const composer = new Composer(duplicates);
  return documents
    .map(({ contents, range }) => composer.document(contents, [range[0], range[0]]))
    .filter(({ value, span }) => value !== null || span[0] < span[1]);
}

/** Turns syntax into data. An alias shares its anchor's node, so only the count of values can explode. */
class Composer {
  readonly #duplicates: Duplicate[];
  readonly #anchors = new Map<string, { node: DataNode; size: number }>();
  #written = 0;
  #aliased = 0;

  constructor(duplicates: Duplicate[]) {
    this.#duplicates = duplicates;
  }

  document(contents: Yaml.ParsedNode | null, span: Span): DataNode {
    this.#anchors.clear();
    return this.#node(contents, span);
  }

  #node(source: Yaml.ParsedNode | null, near: Span): DataNode {
    if (source === null) return { value: null, span: near };
    const span: Span = [source.range[0], source.range[1]];
    if (yaml().isAlias(source)) return this.#alias(source.source, span);
    const earlier = this.#written++ + this.#aliased;
    const node = this.#content(source, span);
    if (source.anchor)
      this.#anchors.set(source.anchor, { node, size: this.#written + this.#aliased - earlier });
    return node;
  }

  #alias(name: string, span: Span): DataNode {
    const anchor = this.#anchors.get(name);
    if (!anchor) throw new DataFault(`the alias *${name} has no complete anchor above it`, span[0]);
    this.#aliased += anchor.size;
    if (this.#aliased > MOST_ALIASED_VALUES) {
      throw new DataFault(`its aliases expand to over ${MOST_ALIASED_VALUES} values`, span[0], 'limit');
    }
    return anchor.node;
  }

  #content(source: Exclude<Yaml.ParsedNode, Yaml.Alias>, span: Span): DataNode {
    if (yaml().isScalar(source)) {
      // Timestamps and binary data have no JSON form but their text.
      const isPlain = source.value === null || /^(string|number|boolean)$/.test(typeof source.value);
      return { value: isPlain ? source.value : source.source, span };
    }
    if (yaml().isMap(source)) return this.#map(source.items, span);
    const items = (source.items as (Yaml.ParsedNode | ParsedPair)[]).map((item) =>
      yaml().isPair(item) ? this.#map([item], span) : this.#node(item, span),
    );
    return listNode(items, span);
  }

  #map(pairs: readonly ParsedPair[], span: Span): DataNode {
    const own: KeyedMember[] = [];
    const merged: KeyedMember[] = [];
    for (const pair of pairs) {
      const key = this.#node(pair.key, span);
      const node = this.#node(pair.value, key.span);
      const name = typeof key.value === 'string' ? key.value : canonical(key.value);
      if (name === '<<' && yaml().isScalar(pair.key) && pair.key.type === 'PLAIN') {
        for (const entry of entriesToMerge(node)) merged.push(entry);
      } else own.push({ key: name, keySpan: key.span, node });
    }
    const taken = new Set(own.map(({ key }) => key));
    const inherited = merged.filter(({ key }) => !taken.has(key) && taken.add(key));
    return objectNode([...inherited, ...own], span, this.#duplicates);
  }
}

type ParsedPair = Yaml.Pair<Yaml.ParsedNode, Yaml.ParsedNode | null>;

/** A merge of something else, such as a custom tag that a tool expands, adds nothing that can be known. */
function entriesToMerge({ value, members }: DataNode): KeyedMember[] {
  const all = [...(members?.values() ?? [])];
  return isRecord(value) ? (all as KeyedMember[]) : all.flatMap(({ node }) => entriesToMerge(node));
}

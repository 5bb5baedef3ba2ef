import type * as Edn from 'edn-data';
import { messageOf } from '../support/errors.js';
import { lazyLibrary } from '../support/lazy.js';
import { DataFault, type DataNode, type Duplicate, listNode, objectNode, type Span } from './data-node.js';
import { canonical } from './data-path.js';

const edn = lazyLibrary<typeof Edn>('edn-data');

const TOKEN =
  /[\s,]+|;.*|(#_|#\{|#:[^\s,{]+\s*\{|[()[\]{}]|"[^"\\]*(?:\\[^][^"\\]*)*"|(?:\\[^]|[^\s,;()[\]{}"])[^\s,;()[\]{}"]*|")/g;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

interface Token {
  readonly text: string;
  readonly span: Span;
}

/**
 * Keywords, symbols and characters become strings, lists and sets become lists, and a tag gives way to its value.
 * The library reads the scalars. It keeps no positions and passes unbalanced brackets, so nesting is read here.
 */
export function parseEdn(text: string, duplicates: Duplicate[]): DataNode[] {
  const tokens: Token[] = [];
  for (const { 1: token, index } of text.matchAll(TOKEN)) {
    if (token === '"') throw new DataFault('the string is never closed', index);
    if (token !== undefined) tokens.push({ text: token, span: [index, index + token.length] });
  }
  return new Reader(tokens, duplicates).sequence().forms;
}

class Reader {
  readonly #remaining: Token[];
  readonly #duplicates: Duplicate[];

  constructor(tokens: readonly Token[], duplicates: Duplicate[]) {
    this.#remaining = tokens.toReversed();
    this.#duplicates = duplicates;
  }

  /** The forms up to the bracket that closes `opener`, or up to the end of the text. */
  sequence(opener?: Token): { forms: DataNode[]; end: number } {
    const closer = opener && CLOSERS[opener.text.slice(-1)];
    const forms: DataNode[] = [];
    for (let token = this.#remaining.pop(); token; token = this.#remaining.pop()) {
      if (token.text === closer) return { forms, end: token.span[1] };
      if (token.text === '#_') this.#formAfter(token);
      else forms.push(this.#form(token));
    }
    if (opener) throw new DataFault(`'${opener.text}' is never closed`, opener.span[0]);
    return { forms, end: 0 };
  }

  #formAfter(prefix: Token): DataNode {
    const token = this.#remaining.pop();
    if (!token) throw new DataFault(`'${prefix.text}' needs a value after it`, prefix.span[0]);
    if (token.text !== '#_') return this.#form(token);
    this.#formAfter(token);
    return this.#formAfter(prefix);
  }

  #form(token: Token): DataNode {
    const { text, span } = token;
    if (/^[)\]}]$/.test(text)) throw new DataFault(`unexpected '${text}'`, span[0]);
    if (/^#[a-z]/i.test(text)) return this.#formAfter(token);
    if (!/^(#.*)?[([{]$/s.test(text)) return { value: scalar(token), span };
    const { forms, end } = this.sequence(token);
    const isMap = text.endsWith('{') && text !== '#{';
    return isMap ? this.#map(forms, token, [span[0], end]) : listNode(forms, [span[0], end]);
  }

  #map(forms: readonly DataNode[], opener: Token, span: Span): DataNode {
    const namespace = /^#:([^\s{]+)/.exec(opener.text)?.[1];
    const entries = forms.flatMap(({ value, span: keySpan }, index) => {
      if (index % 2 === 1) return [];
      const name = typeof value === 'string' ? value : canonical(value);
      const node = forms[index + 1];
      if (!node) throw new DataFault(`the map has an odd number of forms, ending in '${name}'`, keySpan[0]);
      return [{ key: namespace && !name.includes('/') ? `${namespace}/${name}` : name, keySpan, node }];
    });
    return objectNode(entries, span, this.#duplicates);
  }
}

function scalar({ text, span }: Token): unknown {
  if (/^#|^:$/.test(text)) throw new DataFault(`unexpected '${text}'`, span[0]);
  if (/^\\.$/su.test(text)) return text.slice(1);
  try {
    const value = edn().parseEDNString(text, { keywordAs: 'string', symbolAs: 'string', charAs: 'string' });
    return typeof value === 'bigint' ? Number(value) : value;
  } catch (error) {
    throw new DataFault(messageOf(error), span[0]);
  }
}

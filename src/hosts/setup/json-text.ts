import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ArgumentError } from '../../support/errors.js';

/** Of two equal keys the last counts, as for `JSON.parse`. */
export function memberOf(object: Node, key: string): Node | undefined {
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** A JSON file, comments allowed, that can be edited. All else that it holds stays as it was typed. */
export class JsonText {
  readonly #path: string;
  #text: string;

  constructor(path: string, text: string) {
    this.#path = path;
    this.#text = text;
  }

  get text(): string {
    return this.#text;
  }

  /** The value below these keys. */
  find(...keys: readonly string[]): Node | undefined {
    const errors: ParseError[] = [];
    let node = parseTree(this.#text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) throw this.#fault(error.offset, `does not parse (${printParseErrorCode(error.error)})`);
    for (const key of keys) {
      if (node && node.type !== 'object')
        throw this.#fault(node.offset, `needs an object here, to hold '${key}'`);
      node = node && memberOf(node, key);
    }
    return node;
  }

  /** The items of the list below these keys. */
  items(...keys: readonly string[]): readonly Node[] {
    const list = this.find(...keys);
    if (list && list.type !== 'array') throw this.#fault(list.offset, `needs a list for ${keys.join('.')}`);
    return list?.children ?? [];
  }

  /** Gives a key a value unless it has one. The keys before it must exist. */
  provide(keys: readonly string[], value: unknown): void {
    if (!this.find(...keys)) this.set(this.find(...keys.slice(0, -1)) as Node, keys.at(-1) ?? '', value);
  }

  push(keys: readonly string[], value: unknown): void {
    this.#append(this.find(...keys) as Node, value, '');
  }

  /** Gives a key of an object, which `find` has given since the last edit, this value. */
  set(object: Node, key: string, value: unknown): void {
    const old = memberOf(object, key);
    if (old === undefined) return this.#append(object, value, `${JSON.stringify(key)}: `);
    this.#text =
      this.#text.slice(0, old.offset) + JSON.stringify(value) + this.#text.slice(old.offset + old.length);
  }

  #append({ offset, length, children = [] }: Node, value: unknown, label: string): void {
    const text = this.#text;
    const closing = offset + length - 1;
    const last = children.at(-1);
    const lastEnd = last ? last.offset + last.length : offset + 1;
    const end = text.slice(0, closing).trimEnd().length;
    const hasComma = text
      .slice(lastEnd, end)
      .replace(/\/\/.*|\/\*[^]*?\*\//g, '')
      .includes(',');
    const isOneLine = !text.slice(offset, closing).includes('\n');

    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const step = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
    const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
    const block = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newline + margin + step);
    const addition =
      last && isOneLine ? ` ${label}${JSON.stringify(value)}` : block + (isOneLine ? newline + margin : '');
    const comma = last && !hasComma ? ',' : '';
    this.#text = text.slice(0, lastEnd) + comma + text.slice(lastEnd, end) + addition + text.slice(end);
  }

  #fault(offset: number, what: string): ArgumentError {
    const line = this.#text.slice(0, offset).split('\n').length;
    return new ArgumentError(`${this.#path}:${line} ${what}. Correct it, then try again.`);
  }
}

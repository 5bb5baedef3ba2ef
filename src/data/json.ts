import type * as Jsonc from 'jsonc-parser';
import { lazyLibrary } from '../support/lazy.js';
import { DataFault, type DataNode, type Duplicate, listNode, objectNode, type Span } from './data-node.js';

export const jsonc = lazyLibrary<typeof Jsonc>('jsonc-parser');

/** Files whose own readers take comments and trailing commas, though the name ends in `.json`. */
const COMMENTED_NAME = new RegExp(
  String.raw`(^|/)(\.(vscode|zed|devcontainer)/.*|([^/]*[.-])?([tj]sconfig|api-extractor|devcontainer|cspell|language-configuration|color-theme)[^/]*` +
    String.raw`|\.[^/]*rc([.-][^/]*)?|\.markdownlint|appsettings[^/]*|angular|api-documenter|biome|deno|dprint|heft|knip|nx|opencode|project` +
    String.raw`|pyrightconfig|renovate|rush|tsdoc|tslint|turbo|typedoc|wrangler)\.json$`,
  'i',
);

export function isCommentedJson(path: string, text: string): boolean {
  return COMMENTED_NAME.test(path) || /^\s*"compilerOptions"\s*:/m.test(text);
}

export function parseJson(text: string, duplicates: Duplicate[], lenient: boolean): DataNode[] {
  const errors: Jsonc.ParseError[] = [];
  const root = jsonc().parseTree(text, errors, {
    disallowComments: !lenient,
    allowTrailingComma: lenient,
    allowEmptyContent: lenient,
  });
  if (errors[0]) throw faultOf(text, errors[0]);
  return root ? [convert(root, duplicates)] : [];
}

function faultOf(text: string, { error, offset, length }: Jsonc.ParseError): DataFault {
  const code = jsonc().printParseErrorCode(error);
  const preceding = text.slice(0, offset).trimEnd();
  if (code === 'InvalidCommentToken') return new DataFault('JSON has no comments', offset);
  if (code === 'InvalidSymbol')
    return new DataFault(`unexpected ${text.slice(offset, offset + length)}`, offset);
  if (preceding.endsWith(',') && /[\]}]/.test(text.charAt(offset))) {
    return new DataFault('JSON allows no trailing comma', preceding.length - 1);
  }
  const words = code.replace('EndOfFile', 'EndOfTheFile').replace(/(?<=.)[A-Z]/g, ' $&');
  return new DataFault(words.toLowerCase(), offset);
}

function spanOf({ offset, length }: Jsonc.Node): Span {
  return [offset, offset + length];
}

function convert(node: Jsonc.Node, duplicates: Duplicate[]): DataNode {
  const children = node.children ?? [];
  if (node.type === 'array') {
    const items = children.map((item) => convert(item, duplicates));
    return listNode(items, spanOf(node));
  }
  if (node.type !== 'object') return { value: node.value, span: spanOf(node) };
  const entries = children.map((property) => {
    const [key, value] = property.children as [Jsonc.Node, Jsonc.Node];
    return { key: key.value as string, keySpan: spanOf(key), node: convert(value, duplicates) };
  });
  return objectNode(entries, spanOf(node), duplicates);
}

import type * as Toml from 'toml-eslint-parser';
import { lazyLibrary } from '../support/lazy.js';
import { remember } from '../support/memo.js';
import { DataFault, type DataNode, listNode, objectNode, type Span } from './data-node.js';
import type { Segment } from './data-path.js';

const toml = lazyLibrary<typeof Toml>('toml-eslint-parser');

/** A table or a list of tables, which later lines can still add to. */
interface OpenTable {
  readonly span: Span;
  readonly members: Map<Segment, OpenTable>;
  complete?: DataNode;
}

/** The parser itself refuses a duplicate key. */
export function parseToml(text: string): DataNode[] {
  try {
    const [{ body }] = toml().parseTOML(text, { tomlVersion: '1.1' }).body;
    return [table(body, [0, 0])];
  } catch (error) {
    if (!(error instanceof toml().ParseError)) throw error;
    if (!error.message.startsWith('Defining a key multiple')) throw new DataFault(error.message, error.index);
    const key = /^[^=\]\n]*/.exec(text.slice(error.index))?.[0].trim();
    throw new DataFault(`duplicate key '${key}'`, error.index);
  }
}

function table(body: readonly (Toml.AST.TOMLKeyValue | Toml.AST.TOMLTable)[], span: Span): DataNode {
  const root: OpenTable = { span, members: new Map() };
  for (const part of body) {
    if (part.type === 'TOMLKeyValue') assign(root, part);
    else {
      const section = reach(root, part.resolvedKey, part.key.range);
      for (const pair of part.body) assign(section, pair);
    }
  }
  return finish(root);
}

function reach(from: OpenTable, path: readonly Segment[], span: Span): OpenTable {
  return path.reduce<OpenTable>(
    (open, segment) => remember(open.members, segment, () => ({ span, members: new Map() })),
    from,
  );
}

function assign(section: OpenTable, { key, value }: Toml.AST.TOMLKeyValue): void {
  reach(section, toml().getStaticTOMLValue(key), key.range).complete = content(value);
}

function content(node: Toml.AST.TOMLContentNode): DataNode {
  if (node.type === 'TOMLArray') return listNode(node.elements.map(content), node.range);
  if (node.type === 'TOMLInlineTable') return table(node.body, node.range);
  return { value: 'datetime' in node ? node.datetime : node.value, span: node.range };
}

function finish({ complete, members, span }: OpenTable): DataNode {
  if (complete) return complete;
  if (members.has(0)) return listNode([...members.values()].map(finish), span);
  return objectNode(
    [...members].map(([key, open]) => ({ key: String(key), keySpan: open.span, node: finish(open) })),
    span,
  );
}

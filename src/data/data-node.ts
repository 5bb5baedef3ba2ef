import type { DataPath, Segment } from './data-path.js';

/** Offsets into the text; the end is exclusive. */
export type Span = readonly [start: number, end: number];

/** A value with the place where it is written. Every format is read into these. */
export interface DataNode {
  /** Plain JSON data. */
  readonly value: unknown;
  readonly span: Span;
  readonly members?: ReadonlyMap<Segment, Member>;
}

export interface Member {
  readonly node: DataNode;
  /** Absent for the item of a list. */
  readonly keySpan?: Span;
}

export interface KeyedMember extends Member {
  readonly key: string;
  readonly keySpan: Span;
}

/** A key written a second time in one object. The later value stands. */
export interface Duplicate {
  readonly key: string;
  readonly span: Span;
  readonly firstSpan: Span;
}

/** Why a text cannot be read. A `limit` is one of prewrite's, and no mistake of syntax. */
export class DataFault extends Error {
  readonly offset: number;
  readonly kind: 'syntax' | 'limit';

  constructor(message: string, offset: number, kind: DataFault['kind'] = 'syntax') {
    super(message);
    this.offset = offset;
    this.kind = kind;
  }
}

/** Gives the root of each document, and collects duplicate keys. Throws a `DataFault`. */
export type Parser = (text: string, duplicates: Duplicate[]) => DataNode[];

export function listNode(items: readonly DataNode[], span: Span): DataNode {
  return {
    value: items.map(({ value }) => value),
    span,
    members: new Map(items.map((node, index) => [index, { node }])),
  };
}

export function objectNode(
  entries: readonly KeyedMember[],
  span: Span,
  duplicates: Duplicate[] = [],
): DataNode {
  const members = new Map<string, KeyedMember>();
  for (const entry of entries) {
    const first = members.get(entry.key);
    if (first) duplicates.push({ key: entry.key, span: entry.keySpan, firstSpan: first.keySpan });
    members.set(entry.key, entry);
  }
  return { value: Object.fromEntries(entries.map(({ key, node }) => [key, node.value])), span, members };
}

/** The member that a path leads to or, where the path breaks off, the last one on the way. */
export function memberAt(root: DataNode, path: DataPath): Member {
  let member: Member = { node: root };
  for (const segment of path) {
    const { members, value } = member.node;
    const next = members?.get(Array.isArray(value) ? Number(segment) : String(segment));
    if (!next) break;
    member = next;
  }
  return member;
}

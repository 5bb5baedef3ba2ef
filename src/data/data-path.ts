import { isRecord } from '../support/record.js';

export type Segment = string | number;
/** The way from the root of a document to one of its values. */
export type DataPath = readonly Segment[];

const QUOTED = String.raw`"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const SEGMENT = new RegExp(
  String.raw`\.?\[(?:(\d+|\*)|(${QUOTED})|'([^']*)')\]|\.(?:(${QUOTED})|([^.[\]]+))`,
  'gy',
);

export function printPath(path: DataPath): string {
  const steps = path.map((segment) => {
    if (typeof segment === 'number' || segment === '*') return `[${segment}]`;
    return /^[\p{L}_$][\p{L}\d_$-]*$/u.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
  });
  return `$${steps.join('')}`;
}

/** Reads `$.a[0]["b.c"]` and `$.a.0."b.c"` alike. Undefined if the text is not a path. */
export function parsePath(text: string): string[] | undefined {
  if (!text.startsWith('$')) return undefined;
  const matches = [...text.slice(1).matchAll(SEGMENT)];
  if (matches.map(([whole]) => whole).join('') !== text.slice(1)) return undefined;
  return matches.map(([, index, bracketed, single, dotted, bare]) => {
    const quoted = bracketed ?? dotted;
    return quoted === undefined ? (index ?? single ?? bare ?? '') : (JSON.parse(quoted) as string);
  });
}

/** A JSON pointer as a path, in which the indexes of the lists in `root` are numbers. */
export function pointerPath(root: unknown, pointer: string): DataPath {
  const path: Segment[] = [];
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(valueAt(root, path)) ? Number(step) : key);
  }
  return path;
}

/** The path with every list index as `*`, which survives items being inserted. */
export function withoutIndexes(path: DataPath): DataPath {
  return path.map((segment) => (typeof segment === 'number' ? '*' : segment));
}

/** The items of a list or the entries of an object. */
export function membersOf(value: unknown): [Segment, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isRecord(value) ? Object.entries(value) : [];
}

export function valueAt(root: unknown, path: DataPath): unknown {
  return path.reduce<unknown>(
    (value, segment) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, segment)
        ? (value as Record<Segment, unknown>)[segment]
        : undefined,
    root,
  );
}

/** Every value that a path leads to, where `*` stands for each item or entry. */
export function select(root: unknown, pattern: readonly string[]): { path: DataPath; value: unknown }[] {
  return pattern.reduce<{ path: DataPath; value: unknown }[]>(
    (found, step) =>
      found.flatMap(({ path, value }) =>
        membersOf(value)
          .filter(([segment]) => step === '*' || String(segment) === step)
          .map(([segment, member]) => ({ path: [...path, segment], value: member })),
      ),
    [{ path: [], value: root }],
  );
}

/** A text that is equal for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isRecord(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}

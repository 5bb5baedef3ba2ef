import { lstatSync, type Stats } from 'node:fs';

/** File times tick with the kernel's clock, and in whole seconds on some file systems. */
const FINE_TICK_MS = 30;
const COARSE_TICK_MS = 2000;

/** Undefined if nothing that this user can see is there. */
export function statOf(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isSameVersion(left: Stats | undefined, right: Stats | undefined): boolean {
  return (
    left?.ctimeMs === right?.ctimeMs &&
    left?.mtimeMs === right?.mtimeMs &&
    left?.size === right?.size &&
    left?.ino === right?.ino
  );
}

/** Whether any write after `time` must change the file's times. One within the same tick would not. */
export function wasSettledAt({ ctimeMs }: Stats, time: number): boolean {
  return time - ctimeMs > (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
}

/** A value that is worked out again only after one of the files was replaced or appended to. */
export function whileUnchanged<Value>(files: readonly string[], compute: () => Value): () => Value {
  let known: { stats: (Stats | undefined)[]; value: Value } | undefined;
  return () => {
    const stats = files.map(statOf);
    if (!known?.stats.every((old, index) => isSameVersion(old, stats[index])))
      known = { stats, value: compute() };
    return known.value;
  };
}

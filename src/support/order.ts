/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}

export function sorted(texts: Iterable<string>): string[] {
  return [...texts].sort(compareText);
}

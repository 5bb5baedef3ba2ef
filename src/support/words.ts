export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b and 2 more`, where there are more than `most`. */
export function abridgedList(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** `a, b and c`, abridged past `most`. */
export function proseList(names: readonly string[], most: number = 5): string {
  if (names.length > most || names.length < 2) return abridgedList(names, most);
  return `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

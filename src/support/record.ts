/** Whether parsed data is an object with keys, and no list. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

type Fields = Readonly<Record<string, unknown>>;

/** An object, or the one that a string holds as JSON. Anything else is empty. */
export function objectIn(value: unknown): Fields {
  if (typeof value === 'object' && value !== null) return value as Fields;
  if (typeof value !== 'string' || !/^\s*\{/.test(value)) return {};
  try {
    return JSON.parse(value) as Fields;
  } catch {
    return {};
  }
}

/** The first of the fields that holds a string. */
export function textIn(fields: Fields, ...names: readonly string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === 'string');
}

export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

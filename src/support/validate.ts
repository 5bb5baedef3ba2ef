import type { z } from 'zod';

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  const allowed = Object.keys((issue.inst as z.ZodObject).shape);
  return `unknown key ${issue.keys.map((key) => `'${key}'`).join(', ')}. Allowed keys: ${allowed.join(', ')}`;
}

/** Parses a value, or throws the error that `fail` makes from a description of every mistake in it. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  fail: (mistakes: string) => Error,
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describeIssue });
  if (result.success) return result.data;
  const mistakes = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message,
  );
  throw fail(mistakes.join('; '));
}

import { memoryTree } from '../../src/files/overlay.js';
import { planMutations } from '../../src/mutation/plan.js';

export type Files = Record<string, string>;

export const plan = (files: Files, payload: unknown) =>
  planMutations(memoryTree(new Map(Object.entries(files))), payload);

/** The files after a payload that must apply. */
export function applied(files: Files, payload: unknown): Files {
  const result = plan(files, payload);
  if (!result.ok) throw new Error(result.violations[0]!.error);
  const entries = Object.entries({ ...files, ...Object.fromEntries(result.edits) });
  return Object.fromEntries(entries.filter(([, text]) => text !== null)) as Files;
}

/** The one violation of a payload that must not apply. */
export function refusal(files: Files, payload: unknown) {
  const result = plan(files, payload);
  if (result.ok) throw new Error(`It applied: ${JSON.stringify([...result.edits])}`);
  return result.violations[0]!;
}

/** A text as an editor on Windows saves it. */
export const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

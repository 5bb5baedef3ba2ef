import { readData } from '../../../data/read.js';
import { directoryOf, isOwn, isScriptPath, joinPath } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { perObject, remember } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import { whyUnreadable } from '../../../syntax/readable.js';
import { exportedValue, type ReadExport } from './modules.js';

/** The value under some keys, whatever shape the user's file turns out to have. */
export function settingAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(
    (outer, key) => (isRecord(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined),
    value,
  );
}

export function settingsEntriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

export function textsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** A settings file as plain data: null if there is no such file, and undefined if it does not parse. */
export function readSettings(codebase: Codebase, path: string): unknown {
  return withImports(codebase, path).value;
}

const readByCodebase = perObject(
  (_codebase: Codebase) => new Map<string, { value: unknown; imported: Set<string> }>(),
);

/** The same, and the project's other files that it takes values from. */
export function withImports(
  codebase: Codebase,
  path: string,
): { readonly value: unknown; readonly imported: ReadonlySet<string> } {
  return remember(readByCodebase(codebase), path, () => {
    const imported = new Set<string>();
    const known = new Map<string, unknown>();
    const read = (file: string, name: string): unknown => {
      const key = `${file} ${name}`;
      if (known.has(key)) return known.get(key);
      // Files may import each other.
      known.set(key, undefined);
      if (file !== path) imported.add(file);
      known.set(key, withExtended(codebase, file, exportOf(codebase, file, name, read), read));
      return known.get(key);
    };
    return { value: read(path, 'default'), imported };
  });
}

/** The linters' JSON formats import with `extends`. */
function withExtended(codebase: Codebase, path: string, own: unknown, read: ReadExport): unknown {
  const bases = textsOf(/lint|biome/.test(path) ? settingAt(own, 'extends') : undefined)
    .map((name) => joinPath(directoryOf(path), name))
    .filter((file) => isOwn(file) && codebase.tree.isFile(file));
  return bases.length > 0 ? [...bases.map((file) => read(file, 'default')), own].flat() : own;
}

function exportOf(codebase: Codebase, path: string, name: string, read: ReadExport): unknown {
  const text = codebase.text(path);
  if (text === undefined) return null;
  if (isScriptPath(path))
    return whyUnreadable(path, text) ? undefined : exportedValue(codebase, path, name, read);
  const data = dataIn(path, text);
  return name === 'default' ? data : settingAt(data, name);
}

function dataIn(path: string, text: string): unknown {
  if (path.endsWith('ignore'))
    return {
      ignores: text
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => /^[^#]/.test(line)),
    };
  const { documents, fault } = readData(
    text,
    /\.jsonc?$/.test(path) || /^\s*[{/]/.test(text) ? 'jsonc' : 'yaml',
  );
  return fault && text.trim() !== '' ? undefined : (documents[0]?.value ?? {});
}

/** The line of the last of some words that the text holds one after another. */
export function lineOf(text: string | undefined, ...words: readonly string[]): number {
  const offset = words.reduce((from, word) => Math.max(from, text?.indexOf(word, from) ?? 0), 0);
  return (text ?? '').slice(0, offset).split('\n').length;
}

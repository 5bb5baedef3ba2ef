import { isSourcePath } from '../files/paths.js';
import { gateCache } from '../support/cache.js';
import { type ImportKind, importSitesOf } from '../syntax/imports.js';
import { MAX_SOURCE_CHARACTERS } from '../syntax/readable.js';
import type { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';

/** Text that looks like an import. It may stand in a comment or a string. */
export interface Mention {
  readonly specifier: string;
  readonly kind: ImportKind;
}

const MENTION =
  /\b(from|import|require|getBuiltinModule|module|reference\s+path\s*=)(?=([\s(?.]*(?:\/\*[^\n]{0,200}?\*\/\s*)?)(['"`])(.*?)\3)/g;
/** What only the parser can see through: another name for `require`, or a comment before the specifier. */
const DISGUISE = /createRequire|\b(from|import|require|getBuiltinModule)[\s(]*\/[*/]/;

const scanned = gateCache<{ text: string; mentions: readonly Mention[] }>(
  ({ mentions }) => 100 * mentions.length,
);

/** A file's syntax tree, or undefined if it is past the limits. Files that a change leaves alone may be. */
export function syntaxWithinLimits(codebase: Codebase, path: string): ts.SourceFile | undefined {
  if (!isSourcePath(path) || (codebase.tree.read(path)?.length ?? 0) > MAX_SOURCE_CHARACTERS * 2)
    return undefined;
  try {
    return codebase.syntax(path);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** What looks like an import in a text. It misses what only the parser can see through. */
export function scanImports(text: string): Mention[] {
  return [...text.matchAll(MENTION)].flatMap(([, keyword = '', gap = '', , specifier = '']) =>
    mentionsOf(keyword, gap, specifier),
  );
}

/** All of a file's imports and maybe more, at a small part of the cost of parsing it. */
export function mentionsIn(codebase: Codebase, path: string): readonly Mention[] {
  const text = isSourcePath(path) ? codebase.tree.read(path) : undefined;
  if (text === undefined) return [];
  const known = scanned().get(path);
  if (known?.text === text) return known.mentions;
  const mentions = scanImports(text);
  const isDisguised = DISGUISE.test(text) || mentions.some(({ specifier }) => specifier.includes('\\'));
  const file = isDisguised ? syntaxWithinLimits(codebase, path) : undefined;
  if (file) mentions.push(...importSitesOf(file).map(({ specifier, kind }) => ({ specifier, kind })));
  scanned().set(path, { text, mentions });
  return mentions;
}

/** A triple-slash path is relative with or without its `./`. */
export function referenceSpecifier(path: string): string {
  return /^\.\.?\//.test(path) ? path : `./${path}`;
}

function mentionsOf(keyword: string, gap: string, specifier: string): Mention[] {
  if (keyword.startsWith('reference')) return [{ specifier: referenceSpecifier(specifier), kind: 'type' }];
  if (keyword === 'require' || keyword === 'getBuiltinModule') return [{ specifier, kind: 'require' }];
  if (!gap.includes('(')) return [{ specifier, kind: 'import' }];
  return keyword === 'import'
    ? [
        { specifier, kind: 'dynamic' },
        { specifier, kind: 'type' },
      ]
    : [];
}

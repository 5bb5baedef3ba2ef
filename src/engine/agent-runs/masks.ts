import { formatOf, isTable } from '../../data/read.js';
import { isSourcePath } from '../../files/paths.js';
import { digest } from '../../support/text.js';

/** What is kept in place of a text: enough to find again whatever of it is still on disk. */
export type Mask =
  /** For a log or a dump, which mostly grows at its end. */
  | { readonly length: number }
  /** For a file of secrets: each line's key, if it has one, and its digest. */
  | { readonly lines: readonly (readonly [key: string, digest: string])[] };

/** No rule reads an old version of this size, unless it parses the file. */
export const LARGE = 64 * 1024;
const ENVIRONMENT = /(^|[/.])env(rc|\.[^/]*)?$|(^|\/)\.(dev\.vars|npmrc|netrc|pypirc|pgpass)$/i;
const SECRETS = /(^|\/)id_[a-z\d]+$|\.(pem|key|tfvars)$|(secret|credential|password|token)[^/]*$/i;
const KEY = /^\s*(export\s+)?[\w.-]+\s*[=:](?=.*[^=\s])/;

function isCode(path: string): boolean {
  return isSourcePath(path) || /\.(vue|svelte|astro|mdx?|cue|aontu)$/.test(path);
}

function isParsed(path: string): boolean {
  const format = formatOf(path);
  return isCode(path) || (format !== undefined && !isTable(format));
}

function lineDigest(id: string, line: string): string {
  return digest(id, line).slice(0, 12);
}

/** Undefined for a text that is kept whole. `id` is the text's digest. */
export function maskOf(path: string, text: string, id: string, isCommitted: () => boolean): Mask | undefined {
  if (text.length > LARGE) return isParsed(path) || isCommitted() ? undefined : { length: text.length };
  if (isCode(path) || !(ENVIRONMENT.test(path) || (SECRETS.test(path) && !isCommitted()))) return undefined;
  return { lines: text.split('\n').map((line) => [KEY.exec(line)?.[0] ?? '', lineDigest(id, line)]) };
}

/** As much of a masked text as the file still holds. The rest counts as new, as it does in `prewrite check`. */
export function unmask(mask: Mask, id: string, current: string): string {
  if ('length' in mask) {
    const start = current.slice(0, mask.length);
    return digest(start) === id ? start : '';
  }
  const known = new Map(current.split('\n').map((line) => [lineDigest(id, line), line]));
  return mask.lines.map(([key, line]) => known.get(line) ?? key).join('\n');
}

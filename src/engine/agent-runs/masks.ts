import { formatOf, isTable } from '../../data/read.js';
import { isSourcePath } from '../../files/paths.js';
import { digest } from '../../support/text.js';

/** What is kept in place of a text: enough to find again whatever of it is still on disk. */
export type Mask =
  /** For a log or a dump, which mostly grows at its end. */
  | { readonly length: number }
  /** For a file of secrets: each line's key, if it has one, and its digest. */
  | { readonly lines: readonly (readonly [key: string, digest: string])[] };

export const LARGE = 64 * 1024;
const LOG = /\.(log(\.\d+)?|out|jsonl|ndjson|dump|har)$/i;
const ENVIRONMENT = /(^|[/.])env(rc|\.[^/]*)?$|(^|\/)\.(dev\.vars|npmrc|netrc|pypirc|pgpass)$/i;
const SECRETS = /(^|\/)id_[a-z\d]+$|\.(pem|key|tfvars)$|(secret|credential|password|token)[^/]*$/i;
const KEY = /^\s*(export\s+)?[\w.-]+\s*[=:](?=.*[^=\s])/;

function isCode(path: string): boolean {
  return isSourcePath(path) || /\.(vue|svelte|astro|mdx?|cue|aontu)$/.test(path);
}

/** The length past which an untracked file is taken for a log or a dump. */
function limitOf(path: string): number {
  if (isCode(path)) return Infinity;
  if (LOG.test(path)) return 0;
  const format = formatOf(path);
  return format && !isTable(format) ? 16 * LARGE : LARGE;
}

function lineDigest(id: string, line: string): string {
  return digest(id, line).slice(0, 12);
}

/** Undefined for a text that is kept whole. `id` is the text's digest. */
export function maskOf(path: string, text: string, id: string, isCommitted: () => boolean): Mask | undefined {
  if (text.length > limitOf(path)) return isCommitted() ? undefined : { length: text.length };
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

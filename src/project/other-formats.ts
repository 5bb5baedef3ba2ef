import type { FileChange } from '../files/change.js';
import { whyUnreadable } from '../syntax/readable.js';
import type { Codebase } from './codebase.js';

/** Qt's translations and Tiled's tile sets are XML. A video's transport stream is binary, or a pointer of Git LFS. */
const OTHER_FORMAT = /^\s*<(\?xml|!DOCTYPE|!--|TS\b|tileset\b)|^version https:\/\/git-lfs\./i;

/** Whether a file only shares TypeScript's extension: it is and was something else, and no tsconfig selects it. */
export function isOtherFormat({ path, before, after }: FileChange, { resolver }: Codebase): boolean {
  const isOther = (text: string | null): boolean =>
    text === null ||
    ((OTHER_FORMAT.test(text) || text.includes('\0')) && whyUnreadable(path, text) !== undefined);
  if (!/\.(m?ts|tsx)$/.test(path) || !isOther(after) || !isOther(before)) return false;
  const config = resolver.tsconfigs.governing(path);
  return config.path === undefined || !config.selects(path);
}

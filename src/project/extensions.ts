import { isDeclarationPath } from '../files/paths.js';

export function withoutExtension(path: string): string {
  return path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
}

export function withoutIndex(stem: string): string {
  return stem.replace(/(^|\/)index$/, '');
}

/** TypeScript that is not a declaration file, which no build writes. */
export function isTypeScriptSource(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path) && !isDeclarationPath(path);
}

/** `m` or `c` where the extension fixes the module format. */
export function flavourOf(path: string): string {
  return /\.([cm])[jt]s$/.exec(path)?.[1] ?? '';
}

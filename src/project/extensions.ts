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

const COMPILED_COMPONENT = /(?<=\.(?:vue|svelte))\.prewrite\.[jt]sx?$|\.d(\.(?:vue|svelte))\.ts$/;

/** The name under which the compiler is given a component's code. `X.svelte.ts` may be a file of the project. */
export function compiledPathOf(component: string, extension: string): string {
  return `${component}.prewrite.${extension}`;
}

/** Where the compiler looks when `X.vue` is imported. */
export function declarationPathOf(component: string): string {
  return component.replace(/\.\w+$/, '.d$&.ts');
}

/** The component that one of those two names stands for. */
export function componentBehind(path: string): string | undefined {
  return COMPILED_COMPONENT.test(path) ? path.replace(COMPILED_COMPONENT, '$1') : undefined;
}

/** The compiler's words, with each component under its own name. */
export function withComponentNames(text: string): string {
  return text.replace(/(?<=\.(?:vue|svelte))\.prewrite(\.[jt]sx?)?|\.d(\.(?:vue|svelte))(\.ts)?\b/g, '$2');
}

import { posix } from 'node:path';
import { type Change, changeBetween } from '../../files/change.js';
import { isComponentPath, isOwn } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { type Codebase, codebaseOf, codebasesOf } from '../../project/codebase.js';
import { compiledPathOf, declarationPathOf } from '../../project/extensions.js';
import type { Resolver } from '../../project/resolver.js';
import { gateCache } from '../../support/cache.js';
import { once, perObject, remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { plainText } from '../../support/text.js';
import { scriptOf } from '../../syntax/components/script.js';
import { MAX_SOURCE_CHARACTERS } from '../../syntax/readable.js';
import { installedAt } from '../installed/package.js';
import { KIT_TRANSFORM, mayBeKitFile, svelteTransform } from './svelte.js';
import type { Compiled, Transform } from './transform.js';
import { vueTransform } from './vue.js';

/** What a compiled file takes for each character, with its map. */
const BYTES_PER_CHARACTER = 20;
const MISSING_EXPORT = new Set([1192, 2305, 2459, 2613, 2614, 2724]);
const MISSING_SCRIPT = /^Cannot find module '\.\.?\/(?:[^']*\/)?[\w-]+(\.[cm]?[jt]s)?'/;

/** Without the framework's transform, a script's imports are all that can be judged. */
const IMPORTS_ONLY: Transform = {
  key: 'imports',
  support: new Map(),
  compile: (path, text) => ({
    ...scriptOf(path, text),
    faults: [],
    locate: (error) =>
      (MISSING_EXPORT.has(error.code) && !/\.(vue|svelte)"/.test(error.message)) ||
      MISSING_SCRIPT.test(error.message)
        ? error
        : undefined,
  }),
};

interface Entry {
  readonly key: string;
  readonly source: string;
  readonly compiled: Compiled;
}

/** The base's version of a file and the last few proposed ones. */
const VERSIONS_KEPT = 4;
const entries = gateCache<readonly Entry[]>((versions) =>
  versions.reduce((sum, { compiled }) => sum + BYTES_PER_CHARACTER * compiled.text.length, 0),
);
const transformsUnder = perObject((_resolver: Resolver) => new Map<string, Transform | undefined>());

/** The transform for a file of this kind at this place, if the project has one installed. */
export function transformFor(codebase: Codebase, path: string): Transform | undefined {
  const { tree, resolver } = codebase;
  const config = resolver.tsconfigs.governing(path);
  if (config.path === undefined) return undefined;
  const configPath = config.path;
  return remember(transformsUnder(resolver), `${posix.extname(path)} ${configPath}`, () => {
    if (path.endsWith('.vue')) return vueTransform(codebase, { ...config, path: configPath });
    if (path.endsWith('.svelte')) return svelteTransform(tree, configPath);
    return installedAt(tree, configPath, '@sveltejs/kit') && KIT_TRANSFORM;
  });
}

function compileOnce(transform: Transform, path: string, source: string): Compiled {
  const versions = entries().get(path) ?? [];
  const known = versions.find((entry) => entry.key === transform.key && entry.source === source);
  if (known) return known.compiled;
  const compiled = transform.compile(path, source.length > MAX_SOURCE_CHARACTERS ? '' : plainText(source));
  entries().set(path, [
    ...versions.slice(0, 1),
    ...versions.slice(1).slice(2 - VERSIONS_KEPT),
    { key: transform.key, source, compiled },
  ]);
  return compiled;
}

const isTransformed = (path: string): boolean => isOwn(path) && (isComponentPath(path) || mayBeKitFile(path));
const hasComponents = perObject((tree: Tree) => tree.paths().some(isComponentPath));

/**
 * A tree as vue-tsc and svelte-check see it. In place of `X.vue` it has the compiled code, and the `X.d.vue.ts` for
 * which the compiler looks, so that all else treats a component as any other TypeScript.
 */
export class CompiledTree implements Tree {
  readonly root: string;
  /** By the path of the compiled code. */
  readonly origins = new Map<string, { readonly path: string; readonly compiled: Compiled }>();
  /** Where it differs from the written tree. Null hides. */
  readonly texts = new Map<string, string | null>();
  readonly written: Tree;
  readonly paths: () => readonly string[] = once(() =>
    sorted(new Set([...this.written.paths(), ...this.texts.keys()])).filter(
      (path) => this.texts.get(path) !== null,
    ),
  );

  constructor(codebase: Codebase) {
    const { tree } = codebase;
    this.root = tree.root;
    this.written = tree;
    const used = new Set<Transform>();
    for (const path of tree.paths().filter(isTransformed)) {
      const transform = transformFor(codebase, path) ?? (isComponentPath(path) ? IMPORTS_ONLY : undefined);
      const source = tree.read(path);
      if (!transform || source === undefined) continue;
      used.add(transform);
      this.#add(codebase, path, compileOnce(transform, path, source), transform !== IMPORTS_ONLY);
    }
    for (const { support } of used) for (const [path, text] of support) this.texts.set(path, text);
  }

  read(path: string): string | undefined {
    return this.texts.has(path) ? (this.texts.get(path) ?? undefined) : this.written.read(path);
  }

  isFile(path: string): boolean {
    return this.texts.has(path) ? this.texts.get(path) !== null : this.written.isFile(path);
  }

  isDirectory(path: string): boolean {
    return this.written.isDirectory(path);
  }

  realPath(path: string): string {
    return this.written.realPath(path);
  }

  #add({ resolver }: Codebase, path: string, compiled: Compiled, isImportable: boolean): void {
    const { extension, text } = compiled;
    if (!isComponentPath(path)) {
      this.origins.set(path, { path, compiled });
      this.texts.set(path, text);
      return;
    }
    // A component in JavaScript is in the program whatever `allowJs` says.
    const isUnchecked = extension.startsWith('j') && !resolver.tsconfigs.governing(path).options.allowJs;
    const target = compiledPathOf(path, isUnchecked ? extension.replace('j', 't') : extension);
    this.origins.set(target, {
      path,
      compiled: isUnchecked ? { ...compiled, locate: () => undefined } : compiled,
    });
    this.texts.set(path, null).set(target, isUnchecked ? `// @ts-nocheck\n${text}` : text);
    if (!isImportable || this.written.isFile(declarationPathOf(path))) return;
    const from = JSON.stringify(`./${posix.basename(compiledPathOf(path, 'js'))}`);
    this.texts.set(
      declarationPathOf(path),
      `// @ts-nocheck\nexport * from ${from};\nexport { default } from ${from};\n`,
    );
  }
}

const compiledTreeOf = perObject((codebase: Codebase) => new CompiledTree(codebase));

/** The change that the compiler is shown. With no component on either side, it is the change itself. */
export const compiledChangeOf: (change: Change) => Change = perObject((change: Change) => {
  const paths = change.files.map(({ path }) => path);
  if (!hasComponents(change.before) && !paths.some(isComponentPath)) return change;
  const sides = codebasesOf(change);
  const [before, after] = [compiledTreeOf(sides.before), compiledTreeOf(sides.after)];
  const { origin } = sides.before;
  if (origin && hasComponents(origin.codebase.tree)) codebaseOf(before, compiledTreeOf(origin.codebase));
  return changeBetween(before, after, [...paths, ...before.texts.keys(), ...after.texts.keys()]);
});

import { directoryOf, joinPath } from '../../files/paths.js';
import type { ManifestEntry } from './manifest-entries.js';

/** Where a package's code comes from, whatever its version. */
export type Origin =
  | { readonly from: 'registry' | 'workspace' | 'catalog' }
  | { readonly from: 'alias' | 'url' | 'folder'; readonly target: string };

const ARCHIVE = /\.(tgz|tar(\.gz)?)$/i;
const RELEASE_TAG = /#(semver:.*|v?\d+(\.\d+)+(-[\w.]+)?)$/;

export function originOf({ name, value, path }: ManifestEntry): Origin {
  const spec = value.trim();
  if (spec.startsWith('workspace:')) return { from: 'workspace' };
  if (spec.startsWith('catalog:')) return { from: 'catalog' };
  if (spec.startsWith('$')) return { from: 'registry' };

  // Yarn writes `npm:^1.0.0` for a plain range.
  const alias = /^npm:(?![\^~<>=*]|\d+(?:\.|$))(@?[^@]+)/.exec(spec)?.[1];
  if (alias !== undefined && alias !== name) return { from: 'alias', target: alias };
  if (spec.startsWith('npm:')) return { from: 'registry' };

  const folder = /^(?:file:|link:|portal:|(?=\.))([^/~].*)$/.exec(spec)?.[1];
  if (folder !== undefined && !ARCHIVE.test(folder))
    return { from: 'folder', target: joinPath(directoryOf(path), folder) };
  if (!/[:/\\]/.test(spec) && !ARCHIVE.test(spec)) return { from: 'registry' };
  return {
    from: 'url',
    target: spec.replace(spec.startsWith('jsr:') ? /(?<!:)@[^/]*$|(?<=:)[^@].*/ : RELEASE_TAG, ''),
  };
}

/** Equal for two declarations that bring in the same code, versions aside. */
export function identityOf(declaration: ManifestEntry): string {
  const { kind, name, value } = declaration;
  if (kind === 'script' || kind === 'build') return `${kind} ${name} ${value}`;
  const origin = originOf(declaration);
  return 'target' in origin ? `${name} ${origin.from} ${origin.target}` : name;
}

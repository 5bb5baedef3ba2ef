import { posix } from 'node:path';
import { DEPENDENCY_FIELDS } from '../workspaces.js';
import { isRecord } from '../../support/record.js';
import { plainText } from '../../support/text.js';
import { type DataPath, membersOf, select } from '../../data/data-path.js';
import { jsonc } from '../../data/json.js';
import { readData } from '../../data/read.js';

/** One thing that a manifest has a package manager fetch or run. */
export interface ManifestEntry {
  /** `build` lets a dependency run its own install scripts. */
  readonly kind: 'dependency' | 'catalog' | 'override' | 'script' | 'build';
  /** The package, or the script. */
  readonly name: string;
  /** The range, URL or command, as written. */
  readonly value: string;
  /** The package.json or pnpm-workspace.yaml. */
  readonly path: string;
  readonly dataPath: DataPath;
}

const INSTALL_SCRIPTS = /^((pre|post)?(install|prepare)|prepublish|dependencies|pnpm:devPreinstall)$/;

/** pnpm reads its settings under `pnpm` in package.json, and at the top of pnpm-workspace.yaml. */
const alsoUnder = (parent: string, places: readonly string[]): string[] =>
  places.flatMap((place) => [place, `${parent}.${place}`]);

const PLACES: readonly (readonly [ManifestEntry['kind'], readonly string[]])[] = [
  ['dependency', [...DEPENDENCY_FIELDS, 'configDependencies']],
  [
    'dependency',
    alsoUnder('pnpm', ['packageExtensions.*.dependencies', 'packageExtensions.*.optionalDependencies']),
  ],
  ['catalog', alsoUnder('workspaces', ['catalog', 'catalogs.*'])],
  ['override', ['resolutions', ...alsoUnder('pnpm', ['overrides'])]],
  ['script', ['scripts']],
  ['build', ['trustedDependencies', ...alsoUnder('pnpm', ['onlyBuiltDependencies', 'allowBuilds'])]],
];

/** What a manifest declares. Of a broken package.json, what can be recovered, so that a repair adds nothing. */
export function manifestEntriesIn(path: string, saved: string): ManifestEntry[] {
  const text = plainText(saved);
  const manifest: unknown =
    posix.extname(path) === '.json' ? jsonc().parse(text) : readData(text, 'yaml').documents[0]?.value;
  return PLACES.flatMap(([kind, places]) =>
    places
      .flatMap((place) => select(manifest, place.split('.')))
      .flatMap((found) => entriesOf(kind, found.value, found.path))
      .map((entry) => ({ ...entry, kind, path })),
  );
}

function entriesOf(
  kind: ManifestEntry['kind'],
  holder: unknown,
  holderPath: DataPath,
): Omit<ManifestEntry, 'kind' | 'path'>[] {
  return membersOf(holder).flatMap(([segment, value]) => {
    const dataPath = [...holderPath, segment];
    const key = String(segment === '.' ? holderPath.at(-1) : segment);
    if (kind === 'build') {
      return value === false
        ? []
        : [{ name: packageIn(value === true ? key : String(value)), value: '', dataPath }];
    }
    if (kind === 'override' && isRecord(value)) return entriesOf(kind, value, dataPath);
    if (key.startsWith('//') || (typeof value !== 'string' && typeof value !== 'number')) return [];
    if (kind === 'script' && !INSTALL_SCRIPTS.test(key)) return [];
    return [{ name: kind === 'override' ? packageIn(key) : key, value: String(value), dataPath }];
  });
}

/** The package that a selector such as `a@1>@scope/b@<2` or `**\/b` ends in. */
function packageIn(selector: string): string {
  const last = selector.split(/(?<![ |@])>/).at(-1) ?? selector;
  return /((?:@[^/@]+\/)?[^/@]+)(?:@[^/]*)?$/.exec(last.replace(/(?<=[^/])@[^/]*\//g, '/'))?.[1] ?? last;
}

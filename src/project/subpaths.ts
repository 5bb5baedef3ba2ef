import { isRecord } from '../support/record.js';
import { isTypeScriptSource } from './extensions.js';
import type { Manifest } from './workspaces.js';

/** `exports` in its long form, keyed by subpath; undefined if the package has none. */
export function exportMapOf(manifest: Manifest): Manifest | undefined {
  const exports = published(manifest, 'exports');
  if (exports === undefined || exports === null) return undefined;
  return isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.'))
    ? exports
    : { '.': exports };
}

/** The fields that name a package's main entry where it has no `exports`, as if they were conditions. */
export function mainFieldsOf(manifest: Manifest): Manifest {
  const fields = {
    source: manifest.source,
    types: published(manifest, 'types') ?? published(manifest, 'typings'),
    // A package that lists its files means to be imported, if only by Node's default.
    default: published(manifest, 'main') ?? (manifest.files && !manifest.bin ? 'index.js' : undefined),
    module: published(manifest, 'module'),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => typeof value === 'string' && value));
}

/** pnpm and Yarn fill fields from `publishConfig` when they pack. */
function published(manifest: Manifest, field: string): unknown {
  return manifest[field] ?? (isRecord(manifest.publishConfig) ? manifest.publishConfig[field] : undefined);
}

/** The text that stands for the first `*` of a pattern, if it matches. */
export function starIn(text: string, pattern: string): string | undefined {
  const [prefix = '', ...rest] = pattern.split('*');
  const length = (text.length - (pattern.length - rest.length)) / rest.length;
  const star = text.slice(prefix.length, prefix.length + length);
  return rest.length > 0 && star !== '' && [prefix, ...rest].join(star) === text ? star : undefined;
}

/** What an `exports` or `imports` map holds for a name, by Node's precedence, with `*` filled in. */
export function lookUpSubpath(map: Manifest, name: string): unknown {
  if (Object.hasOwn(map, name)) return map[name];
  const [key] = Object.keys(map)
    .filter((pattern) => starIn(name, pattern) !== undefined)
    .sort((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length);
  return key === undefined ? undefined : fill(map[key], starIn(name, key) ?? '');
}

function fill(target: unknown, star: string): unknown {
  if (typeof target === 'string') return target.split('*').join(star);
  if (Array.isArray(target)) return target.map((option) => fill(option, star));
  if (!isRecord(target)) return target;
  return Object.fromEntries(Object.entries(target).map(([key, value]) => [key, fill(value, star)]));
}

/** Every path that a target names under some condition. */
export function leavesOf(target: unknown): string[] {
  if (typeof target === 'string') return [target];
  return typeof target === 'object' && target !== null ? Object.values(target).flatMap(leavesOf) : [];
}

/** The path that a target gives under some conditions, by Node's rule. `null` shuts those conditions out. */
export function resolveConditions(target: unknown, conditions: readonly string[]): string | null | undefined {
  if (typeof target === 'string' || target === null) return target;
  if (typeof target !== 'object') return undefined;
  return Object.entries(target)
    .filter(([key]) => Array.isArray(target) || key === 'default' || conditions.includes(key))
    .map(([, option]) => resolveConditions(option, conditions))
    .find((path) => path !== undefined);
}

const COMMON_CONDITION =
  /^(types.*|import|require|default|module|module-sync|node|browser|deno|bun|workerd?|edge-light|react-native|react-server|production)$/;

/** The path under a condition such as `source` or `@acme/source`, by which a package names its own source. */
export function sourceConditionOf(conditions: Manifest): string | undefined {
  return Object.entries(conditions)
    .filter(([key]) => !COMMON_CONDITION.test(key))
    .flatMap(([key, target]) =>
      leavesOf(target).filter((leaf) => key.endsWith('source') || isTypeScriptSource(leaf)),
    )[0];
}

import { POLICY_PATHS } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { matchesGlobs } from '../../support/globs.js';
import type { Tree } from '../../tree/tree.js';
import { WRITE_DIRECTORY } from '../../tree/write-names.js';
import { APPROVALS_DIRECTORY } from './approval-record.js';

export type Protection = 'policy' | 'approval' | 'host' | 'git' | 'gate' | 'listed';

/** Where an agent host is told to run its hooks, or not to. */
const HOST_SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.cursor/hooks.json',
  '.gemini/settings.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.github/hooks',
  '.prewrite/hooks',
];

/** Files and folders. They count at any depth, since a host or a gate can be started in a subfolder. */
const BUILT_IN: readonly (readonly [Protection, readonly string[]])[] = [
  ['git', ['.git', 'git~1']],
  ['approval', [APPROVALS_DIRECTORY]],
  ['policy', POLICY_PATHS],
  ['host', HOST_SETTINGS],
  ['gate', [WRITE_DIRECTORY, 'node_modules/prewrite']],
];

/** The form in which a file system that ignores case, or a name's trailing dots and stream, would find it. */
function folded(path: string): string {
  return path
    .normalize('NFC')
    .toLowerCase()
    .replace(/(:[^/]*|(?<=[^./])[. ]+)(?=\/|$)/g, '');
}

/** The glob, and what it means once a link among its leading names is followed. */
function throughLinks(glob: string, tree: Tree): string[] {
  const [, lead = '', rest = ''] = /^([^*?[{(!]*)(\/.*|)$/.exec(glob) ?? [];
  const real = lead && tree.realPath(lead);
  return real === lead ? [glob] : [glob, real + rest];
}

/** A folder's name stands for all that is in it. */
function withContents(glob: string): string[] {
  const bare = glob.replace(/^(!?)\//, '$1').replace(/\/$/, '');
  return /[*?]/.test(bare.slice(bare.lastIndexOf('/') + 1)) ? [bare] : [bare, `${bare}/**`];
}

/** Says why a path is protected, if it is. */
export function protectionsIn(base: Tree, policy: Policy): (path: string) => Protection | undefined {
  const builtIn = BUILT_IN.map(([protection, names]) => ({
    protection,
    parts: names.map((name) => `/${name}/`),
    linked: protection === 'gate' ? [] : names.map((name) => `/${folded(base.realPath(name))}/`),
  }));
  const globs = (policy.protect ?? [])
    .flatMap(withContents)
    .flatMap((glob) => throughLinks(glob, base))
    .map((glob) => glob.normalize('NFC').toLowerCase());
  return (path) => {
    const framed = `/${folded(path)}/`;
    const found = builtIn.find(
      ({ parts, linked }) =>
        parts.some((part) => framed.includes(part)) || linked.some((start) => framed.startsWith(start)),
    );
    return (
      found?.protection ?? (matchesGlobs(path.normalize('NFC').toLowerCase(), globs) ? 'listed' : undefined)
    );
  };
}

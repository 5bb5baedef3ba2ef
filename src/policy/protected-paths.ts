import type { FileChange } from '../files/change.js';
import type { Tree } from '../files/tree.js';
import { WRITE_DIRECTORY } from '../files/write-names.js';
import { POLICY_PATHS } from '../support/find-root.js';
import { matchesGlobs, scopeGlobs } from '../support/globs.js';
import { digest } from '../support/text.js';
import { violationId } from '../verdict/finding.js';
import { APPROVALS_DIRECTORY } from './approval-record.js';
import type { Policy } from './schema.js';

export type Protection = 'policy' | 'plugin' | 'approval' | 'host' | 'workflow' | 'git' | 'gate' | 'listed';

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
  '.opencode/plugins/prewrite.js',
  '.prewrite/hooks',
];

/** Files and folders. They count at any depth, since a host or a gate can be started in a subfolder. */
const BUILT_IN: readonly (readonly [Protection, readonly string[]])[] = [
  ['git', ['.git', 'git~1']],
  ['approval', [APPROVALS_DIRECTORY]],
  ['host', HOST_SETTINGS],
  ['workflow', POLICY_PATHS.map((name) => `.github/workflows/${name}`)],
  ['policy', POLICY_PATHS],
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

/** Says why a path is protected, if it is. `pluginFiles` are those that the policy's plugins consist of. */
export function protectionsIn(
  base: Tree,
  policy: Policy,
  pluginFiles: readonly string[],
): (path: string) => Protection | undefined {
  const builtIn = BUILT_IN.map(([protection, names]) => ({
    protection,
    parts: names.map((name) => `/${name}/`),
    linked: protection === 'gate' ? [] : names.map((name) => `/${folded(base.realPath(name))}/`),
  }));
  // That file is part of the policy, and code that a later verdict would run.
  const cruiser = policy.imports?.dependencyCruiser;
  if (cruiser !== undefined)
    builtIn.push({
      protection: 'policy',
      parts: [],
      linked: [cruiser, base.realPath(cruiser)].map((name) => `/${folded(name)}/`),
    });
  builtIn.push({ protection: 'plugin', parts: [], linked: pluginFiles.map((name) => `/${folded(name)}/`) });
  const globs = scopeGlobs(policy.protect ?? [])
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

/** The new content alone, so that the id is the same against any base. A deletion has only the old. */
export function protectedFormOf({ before, after }: FileChange): string {
  return after === null ? digest('deleted', before) : digest('written', after);
}

export const PROTECTED_PATH_RULE = { name: 'protected-path', gate: 'PROTECTED_PATH' } as const;

/** The id under which a person approves this change of a protected file. */
export function protectedPathId(file: FileChange): string {
  return violationId(PROTECTED_PATH_RULE.name, file.path, protectedFormOf(file));
}

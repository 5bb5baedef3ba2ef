import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { idleRules } from '../../engine/inspect/survey.js';
import { currentProject, idleVerdict, type ProjectState } from '../../engine/project-state.js';
import { PolicyError } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { hanging } from '../../verdict/output/wording.js';
import { adapterFor, HOST_NAMES } from '../hooks/adapters/index.js';
import { textAt, topOf, unowned } from './code-owners.js';
import { type Health, hostHealth } from './host-health.js';
import { installedFolder } from './launcher.js';

const RUNS_CHECK = /^[^#\n]*\bprewrite\S* check\b/m;
const RECIPE = 'examples/github-actions/prewrite.yml';
const NOT_A_SANDBOX =
  'Hooks are not a sandbox. Against an agent with a shell, the required CI check is the barrier.';

/** Fails if something that is installed does not work, or if nothing would run. */
export async function runDoctor(): Promise<void> {
  const findings = await examine().catch((error: unknown): Health[] => {
    if (!(error instanceof PolicyError)) throw error;
    return [
      { state: 'broken', subject: 'Policy', detail: `${error.message} Until then every edit is refused.` },
    ];
  });
  for (const { state, subject, detail } of findings) {
    process.stdout.write(`${state.padEnd(9)} ${subject.padEnd(15)} ${hanging(printable(detail), '    ')}\n`);
  }
  const has = (...states: readonly Health['state'][]): boolean =>
    findings.some(({ state }) => states.includes(state));
  const isGuarded = findings.some(
    ({ state, subject }) =>
      state !== 'absent' && state !== 'inactive' && !/^(Rules|Code owners)$/.test(subject),
  );
  process.stdout.write(`\n${isGuarded ? NOT_A_SANDBOX : 'Nothing runs prewrite here.'}\n`);
  // A team wires several hosts, of which one person may use just one.
  const isIdle = has('inactive') && !has('enforced', 'observed', 'outdated');
  process.exitCode = isGuarded && !isIdle && !has('broken') ? 0 : 1;
}

async function examine(): Promise<Health[]> {
  const project = await currentProject();
  const { violations: obstacles } = await idleVerdict(project);
  const adapters = await Promise.all(HOST_NAMES.map(adapterFor));
  const settingsPaths = adapters
    .map(({ settingsPath }) => settingsPath)
    .filter((path) => project.tree.isFile(path));
  const hosts = adapters.map((adapter) => hostHealth(project, adapter));
  const unwired = HOST_NAMES.filter((_name, index) => hosts[index]?.state === 'absent');
  const detail = `To add one, run \`prewrite init --host NAME\`: ${unwired.join(', ')}.`;
  return [
    ...obstacles.map(({ error }): Health => ({ state: 'broken', subject: 'Policy', detail: error })),
    ...hosts.filter(({ state }) => state !== 'absent'),
    ...(unwired.length > 0
      ? [
          {
            state: 'absent',
            subject: unwired.length < hosts.length ? 'Other hosts' : 'Hosts',
            detail,
          } as const,
        ]
      : []),
    commitHook(project),
    workflow(project),
    codeOwners(project, settingsPaths),
    ...idleRules(project).map((idle): Health => ({ state: 'absent', subject: 'Rules', detail: idle })),
  ];
}

function commitHook(project: ProjectState): Health {
  const subject = 'Commit hook';

  const path = project.repository?.ask([
    'rev-parse',
    '--path-format=absolute',
    '--git-path',
    'hooks/pre-commit',
  ]);
  const script = path === undefined ? undefined : textAt('', path);
  const read = (file: string): string => textAt(topOf(project), file) ?? '';
  if (RUNS_CHECK.test(script ?? ''))
    return { state: 'found', subject, detail: "Git's pre-commit hook runs the check." };
  const config = /^[^#\n]*\bid"?: *["']?prewrite\b/m.test(read('.pre-commit-config.yaml'))
    ? '.pre-commit-config.yaml'
    : ['.pre-commit-config.yaml', '.husky/pre-commit', 'lefthook.yml'].find((file) =>
        RUNS_CHECK.test(read(file)),
      );
  if (config === undefined)
    return { state: 'absent', subject, detail: 'No commit hook runs `prewrite check --staged`.' };
  return script === undefined
    ? {
        state: 'absent',
        subject,
        detail: `${config} names prewrite, but its hook is not installed in this clone.`,
      }
    : { state: 'found', subject, detail: `${config} runs the check.` };
}

function workflow(project: ProjectState): Health {
  const folder = join(topOf(project), '.github/workflows');
  const name = (existsSync(folder) ? readdirSync(folder) : []).find(
    (file) => /\.ya?ml$/.test(file) && RUNS_CHECK.test(textAt(folder, file) ?? ''),
  );
  return name === undefined
    ? {
        state: 'absent',
        subject: 'CI',
        detail: `No GitHub workflow runs \`prewrite check\`. Copy ${installedFolder(project.tree) ?? 'node_modules/prewrite'}/${RECIPE} to .github/workflows/.`,
      }
    : {
        state: 'found',
        subject: 'CI',
        detail: `${name} runs the check. It blocks a merge only if it is required.`,
      };
}

function codeOwners(project: ProjectState, settingsPaths: readonly string[]): Health {
  const { file, patterns } = unowned(project, settingsPaths);
  return patterns.length > 0
    ? {
        state: 'absent',
        subject: 'Code owners',
        detail: `${file} names no owner for ${patterns.join(', ')}.`,
      }
    : { state: 'found', subject: 'Code owners', detail: `${file} covers what decides a verdict.` };
}

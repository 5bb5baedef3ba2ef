/** @module-tag long */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLog } from '../../src/hosts/hooks/log.js';
import { tempProject } from '../support/project.js';
import { residentIn } from './in-process.js';

const FIRST_SEED = Number(process.env.PREWRITE_TEST_SEED ?? 1);
const SEEDS = Number(process.env.PREWRITE_TEST_SEEDS ?? 4);
const STEPS = 30;
/** Seeds in which a stash or a pull meets edits by both writers to the same lines. */
const OVERLAPPING = [300, 317, 327];

const TRACKED = ['a.ts', 'b.ts'];
const PATHS = [...TRACKED, 'new.ts'];
const START = {
  'package.json': '{ "private": true, "dependencies": { "bad": "1" } }\n',
  'prewrite.yaml': 'imports: { forbidden: [bad] }\nseverity: { type-check: off }\n',
  // Git then resolves every conflict by keeping both sides.
  '.gitattributes': '*.ts merge=union\n',
  ...Object.fromEntries(
    TRACKED.map((path) => [path, [1, 2, 3, 4].map((line) => `export const old${line} = 0;\n`).join('')]),
  ),
};

const EDITS = ['agent adds', 'user adds'] as const;
const ACTIONS = [
  ...EDITS,
  ...EDITS,
  'agent adds',
  'agent writes',
  'agent removes',
  'user removes',
  'pull',
  'commit',
  'stash',
  'pop',
  'person approves',
  'agent approves',
  'restart',
  'resume',
  'finish',
] as const;

const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  path: fc.constantFrom(...PATHS),
  place: fc.nat(99),
  isFault: fc.constantFrom(true, true, false),
  /** For git: the agent runs it. For an approval: a command of the agent's is running. */
  inCommand: fc.boolean(),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

const faultsIn = (text: string) => text.match(/bad\/\w+/g) ?? [];

/** Every fault is a line of its own that names its writer, so the files alone tell what a finish must report. */
function world() {
  const team = tempProject(START, { git: true });
  const project = tempProject();
  project.git('clone', team.root, '.');
  const resident = residentIn(project);
  const agent = resident.agent();
  /** The record of each fault that the person approved. */
  const approved = new Map<string, string>();
  let count = 0;

  const has = (path: string) => existsSync(join(project.root, path));
  const linesOf = (path: string) => (has(path) ? project.read(path).split(/(?<=\n)/) : []);
  const withLine = (lines: string[], writer: string, { place, isFault }: Step) => {
    const name = `${writer}${++count}`;
    const line = isFault ? `import 'bad/${name}';\n` : `export const ${name} = 0;\n`;
    return lines.toSpliced(place % (lines.length + 1), 0, line).join('');
  };
  const add = (writer: string, given: Step) =>
    project.write({ [given.path]: withLine(linesOf(given.path), writer, given) });
  const remove = ({ path, place }: Step) => {
    const lines = linesOf(path);
    const added = lines.filter((line) => !line.includes('old'));
    const rest = lines.filter((line) => line !== added[place % added.length]).join('');
    if (added.length > 0) project.write({ [path]: rest || null });
  };
  // Git may refuse, as when a pop would overwrite a file.
  const git = async ({ inCommand }: Step, command: string) =>
    inCommand ? agent.shell(`git ${command} || true`) : resident.sh(`git ${command} || true`);

  async function finish() {
    const { toModel } = await agent.finish();
    const reported = toModel ? (readLog(project.root).at(-1)?.violations ?? []) : [];
    const found = reported.filter(({ rule }) => rule !== 'protected-path');
    const expected = PATHS.flatMap((path) => faultsIn(linesOf(path).join(''))).filter(
      (fault) => fault.includes('agent') && !has(approved.get(fault) ?? 'none'),
    );
    expect(new Set(found.map(({ error }) => faultsIn(error)[0] ?? error))).toEqual(new Set(expected));
    // The records that the agent made are faults too, and the person's never are.
    expect(reported.filter(({ path }) => [...approved.values()].includes(path))).toEqual([]);
    await agent.prompt();
    return found;
  }

  async function approve({ place, inCommand }: Step, isPerson: boolean) {
    const found = await finish();
    const { id, error } = found[place % found.length] ?? {};
    if (!id || !error || approved.has(faultsIn(error)[0]!)) return;
    const run = () => resident.approve(id, { isTyped: isPerson });
    if (isPerson) approved.set(faultsIn(error)[0]!, `.prewrite/approvals/${id}.json`);
    await (inCommand || !isPerson ? agent.shell('./script', run) : run());
  }

  const actions: Record<Step['action'], (given: Step) => unknown> = {
    'agent adds': (given) => agent.shell('./script', () => add('agent', given)),
    'agent writes': (given) => agent.write(given.path, withLine(linesOf(given.path), 'agent', given)),
    'agent removes': (given) => agent.shell('./script', () => remove(given)),
    'user adds': (given) => add('user', given),
    'user removes': remove,
    pull(given) {
      const path = TRACKED[given.place % TRACKED.length]!;
      team.write({ [path]: withLine(team.read(path).split(/(?<=\n)/), 'team', given) });
      team.commit();
      return git(given, `pull --autostash ${given.place % 4 < 2 ? '--rebase' : '--no-rebase --no-edit'}`);
    },
    commit: (given) => git(given, `add -A && git commit -m Change${++count}`),
    stash: (given) => git(given, given.place % 2 ? 'stash' : 'stash -u'),
    pop: (given) => git(given, 'stash pop'),
    'person approves': (given) => approve(given, true),
    'agent approves': (given) => approve(given, false),
    restart: resident.restart,
    resume: () => agent.send('SessionStart'),
    finish,
  };
  return { take: (given: Step) => actions[given.action](given), finish };
}

test.each([...Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index), ...OVERLAPPING])(
  "a finish reports exactly the agent's unapproved faults, with seed %i",
  async (seed) => {
    const { take, finish } = world();
    const steps = fc.sample(fc.noBias(step), { seed, numRuns: STEPS });
    for (const [index, given] of steps.entries()) {
      try {
        await take(given);
        if (index === steps.length - 1) await finish();
      } catch (error) {
        const story = steps.slice(0, index + 1).map((taken) => Object.values(taken).join(' '));
        throw new Error(`After:\n${story.join('\n')}`, { cause: error });
      }
    }
  },
);

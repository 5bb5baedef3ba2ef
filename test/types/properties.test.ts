import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { openGate, type Verdict } from 'prewrite';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { edit, edited, filesOf, FIRST, type Shop } from './shop.js';
import { type Files, gateOn, mutationsBetween, typePart, write } from './support.js';

const TSC = join(
  REPOSITORY,
  `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`,
);
const RUNS = Number(process.env.PROPERTY_RUNS ?? 6);

/** `path:line:column code` for each error of a full run. */
function fullRun(files: Files): string[] {
  const { root } = tempProject(files);
  const { stdout } = spawnSync(TSC, ['-p', 'oracle.json', '--pretty', 'false'], {
    cwd: root,
    encoding: 'utf8',
  });
  const found = stdout.matchAll(/^(\S+)\((\d+),(\d+)\): error TS(\d+)/gm);
  return Array.from(found, ([, path, line, column, code]) => `${path}:${line}:${column} ${code}`).sort();
}

function errorsOf(verdict: Verdict): string[] {
  const { violations, warnings } = typePart(verdict);
  return [...violations, ...warnings]
    .map(
      (found) => `${found.path}:${found.line}:${found.column} ${'code' in found ? found.code : found.error}`,
    )
    .sort();
}

const step = fc.record({
  way: fc.constantFrom('check', 'apply', 'outside'),
  edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
});

const lineOf = (error: string) => error.replace(/:\d+ .*/, '');

/** Walks a warm gate through the steps, and hands over its verdict on each proposal. */
async function walk(
  base: Shop,
  steps: (typeof step extends fc.Arbitrary<infer Value> ? Value : never)[],
  compare: (verdict: Verdict, proposed: Shop) => Promise<void> | void,
) {
  const { project, gate } = await gateOn(filesOf(base));
  let current = base;
  for (const { way, edits } of steps) {
    const proposed = edited(current, edits);
    const mutations = mutationsBetween(filesOf(current), filesOf(proposed));
    if (mutations.length === 0) continue;
    if (way === 'outside') {
      project.write(
        Object.fromEntries(mutations.map((one) => [one.target, 'content' in one ? one.content : null])),
      );
    }
    const verdict = await (way === 'outside' ? gate.finish() : gate[way](mutations, { partial: true }));
    if (way === 'outside' || (way === 'apply' && verdict.status === 'ACCEPTED')) current = proposed;
    await compare(verdict, proposed);
  }
  await gate.close();
}

const steps = fc.array(step, { minLength: 8, maxLength: 8 });

test('a warm gate finds exactly the errors of a full tsc run on a clean base', async () => {
  expect(fullRun(filesOf(FIRST))).toEqual([]);
  const seen = { clean: 0, faulty: 0 };
  await fc.assert(
    fc.asyncProperty(steps, (drawn) =>
      walk(FIRST, drawn, (verdict, proposed) => {
        const expected = fullRun(filesOf(proposed));
        seen[expected.length > 0 ? 'faulty' : 'clean']++;
        expect(errorsOf(verdict)).toEqual(expected);
      }),
    ),
    { seed: 3, numRuns: RUNS, endOnFailure: true },
  );
  expect(Math.min(seen.clean, seen.faulty)).toBeGreaterThan(4);
});

test('on a base with errors it finds the new ones, no old one, and what a fresh gate finds', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 4 }), steps, async (damage, drawn) => {
      const base = edited(FIRST, damage);
      const old = fullRun(filesOf(base));
      const { root } = tempProject(filesOf(base));
      await walk(base, drawn, async (verdict, proposed) => {
        const [found, all] = [errorsOf(verdict), fullRun(filesOf(proposed))];
        const isUntouched = (error: string) => {
          const [path, line] = error.split(':');
          return base[path]?.[Number(line) - 1] === proposed[path]?.[Number(line) - 1];
        };
        expect(all).toEqual(expect.arrayContaining(found));
        expect(found).toEqual(
          expect.arrayContaining(all.filter((error) => !old.map(lineOf).includes(lineOf(error)))),
        );
        expect(found.filter((error) => old.includes(error) && isUntouched(error))).toEqual([]);

        const whole = mutationsBetween(filesOf(base), filesOf(proposed));
        if (whole.length === 0) return;
        const fresh = await openGate({ root, policy: {} });
        const bytesOf = ({ violations, warnings, skipped }: Verdict) =>
          [...violations, ...warnings, ...skipped].map((entry) => JSON.stringify(entry)).sort();
        expect(bytesOf(typePart(verdict))).toEqual(bytesOf(typePart(await fresh.check(whole))));
        await fresh.close();
      });
    }),
    { seed: 4, numRuns: Math.ceil(RUNS / 2), endOnFailure: true },
  );
});

test('what an earlier edit found clean is checked again when a later one reaches it', async () => {
  const padding = `// ${'Long enough to be worth a shortcut. '.repeat(100)}\n`;
  const user = (use: string) =>
    `import { hub } from './hub';\nimport { leaf } from './leaf';\n${use}\n${padding}`;
  const users = ['a', 'b', 'c', 'd', 'e'].map((name) => [
    `${name}.ts`,
    user('export const n: number = hub();'),
  ]);
  const { gate } = await gateOn({
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"] } }',
    'hub.ts': 'export function hub() { return 1; }\n',
    'leaf.ts': 'export function leaf() { return 1; }\n',
    ...Object.fromEntries(users),
    'e.ts': user('export const n: number = hub() * leaf();'),
  });
  const blamed = async (path: string, text: string) =>
    errorsOf(await gate.check(write(path, `export function ${text}\n`))).map((error) => error.split(':')[0]);
  expect(errorsOf(await gate.apply(write('hub.ts', 'export function hub(n?: 1) { return 1; }\n')))).toEqual(
    [],
  );
  expect(await blamed('leaf.ts', 'leaf() { return 2; }')).toEqual([]);
  expect(await blamed('leaf.ts', "leaf() { return '2'; }")).toEqual(['e.ts']);
  expect(await blamed('leaf.ts', 'leaf(n: 1) { return 2; }')).toEqual(['e.ts']);
  expect(await blamed('hub.ts', "hub(n?: 1) { return '1'; }")).toEqual([
    'a.ts',
    'b.ts',
    'c.ts',
    'd.ts',
    'e.ts',
  ]);
});

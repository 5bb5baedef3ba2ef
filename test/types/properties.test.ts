/** @module-tag long */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { openGate, type Verdict } from 'prewrite';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { edit, edited, filesOf, FIRST, type Shop } from './shop.js';
import { mutationsBetween } from '../support/verdicts.js';
import { type Files, gateOn, typePart, write } from './support.js';

const TSC = join(
  REPOSITORY,
  `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`,
);
const RUNS = Number(process.env.PROPERTY_RUNS ?? 12);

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
  rebases: fc.nat(4).map((draw) => draw === 2),
});

const lineOf = (error: string) => error.replace(/:\d+ .*/, '');

/** Walks a warm gate through the steps, and hands over its verdict on each proposal. */
async function walk(
  base: Shop,
  steps: (typeof step extends fc.Arbitrary<infer Value> ? Value : never)[],
  compare: (verdict: Verdict, proposed: Shop, base: Shop) => Promise<void> | void,
) {
  const { project, gate } = await gateOn(filesOf(base));
  let current = base;
  for (const { way, edits, rebases } of steps) {
    if (rebases) {
      await gate.rebase();
      base = current;
    }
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
    await compare(verdict, proposed, base);
  }
  await gate.close();
}

const steps = fc.array(step, { minLength: 8, maxLength: 8 });

test('a warm gate finds exactly the errors of a full tsc run on a clean base', async () => {
  expect(fullRun(filesOf(FIRST))).toEqual([]);
  const seen = { clean: 0, faulty: 0 };
  await fc.assert(
    fc.asyncProperty(steps, (drawn) =>
      walk(
        FIRST,
        drawn.map((one) => ({ ...one, rebases: false })),
        (verdict, proposed) => {
          const expected = fullRun(filesOf(proposed));
          seen[expected.length > 0 ? 'faulty' : 'clean']++;
          expect(errorsOf(verdict)).toEqual(expected);
        },
      ),
    ),
    { seed: 3, numRuns: RUNS, endOnFailure: true },
  );
  expect(Math.min(seen.clean, seen.faulty)).toBeGreaterThan(4);
});

test('on a base with errors it finds the new ones, no old one, and what a fresh gate finds', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 4 }), steps, async (damage, drawn) => {
      const bases = new Map<Shop, { old: string[]; root: string }>();
      await walk(edited(FIRST, damage), drawn, async (verdict, proposed, base) => {
        const { old, root } = bases.get(base) ?? {
          old: fullRun(filesOf(base)),
          root: tempProject(filesOf(base)).root,
        };
        bases.set(base, { old, root });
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

const USES = [
  'export const n: number = f(1);',
  'export const n: number = hub.f(1) + all.hub.f(2) + renamed(3);',
  'export const n = [1].map(f);',
  'export const n = [1].map(hub.f);',
  'export const n = [1].map(all.hub.f);',
  'export const n = [1].map(renamed);',
  'export const n = [1].map(f.bind(null));',
  'export const n = f(1) + [1].map(f)[0];',
  "export const n: Parameters<typeof f>['length'] = 1 as 1, m: 1 = n as Parameters<typeof f>['length'];",
  'export const n: { f(a: number, b: string): unknown } = hub;',
  'export const n = [1].map(boxed.f);',
  'export const n: number = called;',
  '// @ts-expect-error\nexport const n = f(1, true);',
  '// @ts-expect-error\nexport const n = f(...([1, true] as const));',
];

test.each([
  ['export function f(a: number$): number { return a; }', ', more?: boolean'],
  ['export function f<T extends number>(a: T$) { return a; }', ', more = false'],
  ['export const f = (a: number$) => a;', ', more?: boolean, most?: 1'],
  ['export const f = (a: number$) => a;', ', ...more: boolean[]'],
  ['export const f = (a: number$) => a;', ', more: boolean'],
  ['const more = 1;\nexport const f = (a: number$) => more;', ', more?: boolean'],
  ['const more = 1;\nexport function f(a: number$): typeof more { return 1 as never; }', ', more?: boolean'],
])('%s gains `%s`, and every use that can tell is checked', async (hub, added) => {
  const imports =
    "import { f } from './hub';\nimport * as hub from './hub';\nimport * as all from './all';\nimport { renamed, boxed, called } from './all';";
  const options =
    '"compilerOptions": { "strict": true, "noEmit": true, "lib": ["es2015"], "module": "preserve" }';
  const files = (parameters: string) => ({
    'tsconfig.json': `{ ${options} }`,
    'oracle.json': `{ ${options} }`,
    'hub.ts': `${hub.replace('$', parameters)}\n`,
    'all.ts':
      "import { f } from './hub';\nexport * as hub from './hub';\nexport { f as renamed };\nexport const boxed = { f };\nexport const called = f(1);\n",
    ...Object.fromEntries(USES.map((use, index) => [`use${index}.ts`, `${imports}\n${use}\n`])),
  });
  expect(fullRun(files(''))).toEqual([]);
  const { gate } = await gateOn(files(''));
  const expected = fullRun(files(added));
  expect(expected.length).toBeGreaterThan(5);
  expect(errorsOf(await gate.check(write('hub.ts', files(added)['hub.ts'])))).toEqual(expected);
});

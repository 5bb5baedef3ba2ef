/** @module-tag long */
import fc from 'fast-check';
import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { codebaseOf, codebasesOf } from '../../src/project/codebase.js';
import { retargetedBy } from '../../src/project/retargeting.js';
import { changeBetween } from '../../src/files/change.js';
import { memoryTree } from '../../src/files/overlay.js';

const treeOf = (files: Record<string, string>) => memoryTree(new Map(Object.entries(files)));
const importing = (specifiers: readonly string[]) => specifiers.map((name) => `import '${name}';\n`).join('');

const PATHS = [
  'a.ts',
  'a/index.ts',
  'a/b.ts',
  'a/b.js',
  'a/b.d.ts',
  'b.tsx',
  'b.v2.ts',
  'index.ts',
  'lib/src/index.ts',
  'lib/src/b.ts',
  'lib/dist/b.js',
  'c.json',
];
const SPECIFIERS = [
  './a',
  './a/b.js',
  './b',
  './b.v2',
  '.',
  '..',
  '../a',
  '../c.json',
  '@/b',
  '@main',
  '#b',
  'lib',
  'lib/b',
  'b',
];
const CONFIGURATION = {
  'tsconfig.json': [
    {},
    { compilerOptions: { paths: { '@/*': ['./a/*', './*'], '@main': ['./a'] } } },
    { compilerOptions: { module: 'nodenext', baseUrl: 'a' } },
    { compilerOptions: { rootDirs: ['a', 'lib/src'] } },
  ],
  'package.json': [
    { version: '1.0.0' },
    { version: '1.0.1' },
    { workspaces: ['lib'], imports: { '#*': './a/*.js' } },
    { type: 'module', imports: { '#b': './b.js' } },
  ],
  'lib/package.json': [
    { name: 'lib', private: true },
    { name: 'lib', exports: { '.': './dist/index.js', './*': './dist/*.js' } },
  ],
  'a/package.json': [{ main: 'b.js' }, {}],
};

test('what is kept across a change equals what a fresh resolver finds, and no retargeted import is missed', () => {
  const configurations = fc.record(
    Object.fromEntries(
      Object.entries(CONFIGURATION).map(([path, options]) => [
        path,
        fc.constantFrom(...options.map((option) => JSON.stringify(option))),
      ]),
    ),
    { requiredKeys: [] },
  );
  let retargetings = 0;
  const property = fc.property(
    fc.subarray(PATHS),
    fc.subarray(PATHS, { maxLength: 2 }),
    configurations,
    fc.option(configurations, { freq: 2 }),
    (paths, toggled, old, edited) => {
      const filesOf = (present: string[], configuration: object) => ({
        ...Object.fromEntries(present.map((path) => [path, importing(SPECIFIERS)])),
        ...configuration,
      });
      const afterFiles = filesOf(
        PATHS.filter((path) => paths.includes(path) !== toggled.includes(path)),
        { ...old, ...edited },
      );
      const change = changeBetween(treeOf(filesOf(paths, old)), treeOf(afterFiles));
      const { before, after } = codebasesOf(change);
      const fresh = codebaseOf(treeOf(afterFiles));
      for (const path of paths.filter((kept) => !toggled.includes(kept))) {
        const [was, is, truly] = [before, after, fresh].map((side) =>
          side.imports(path).map(({ resolved }) => resolved),
        );
        expect(is).toEqual(truly);
        if (JSON.stringify(was) === JSON.stringify(is)) continue;
        retargetings++;
        expect(retargetedBy(change)).toContain(path);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(retargetings).toBeGreaterThan(100);
});

test('imports added to a graph are rejected exactly if one of them lies on a cycle, and the cycle shown is real', () => {
  const nodes = [0, 1, 2, 3, 4, 5, 6];
  const edges = (maxLength: number) =>
    fc.array(fc.tuple(fc.constantFrom(...nodes), fc.constantFrom(...nodes)), { maxLength });
  const filesOf = (graph: [number, number][]) =>
    Object.fromEntries(
      nodes.map((node) => [
        `${node}.ts`,
        importing(graph.filter(([from]) => from === node).map(([, to]) => `./${to}.js`)),
      ]),
    );
  const property = fc.property(edges(9), edges(3), (old, added) => {
    const all = [...old, ...added];
    const reaches = (start: number, goal: number) => {
      const seen = new Set([start]);
      for (const node of seen) for (const [from, to] of all) if (from === node) seen.add(to);
      return seen.has(goal);
    };
    const isCyclic = added.some(
      ([from, to]) => !old.some(([a, b]) => a === from && b === to) && reaches(to, from),
    );
    const { violations } = checkTrees({
      before: filesOf(old),
      after: filesOf(all),
      policy: { severity: { cycle: 'reject' } },
    });
    expect(violations.length > 0).toBe(isCyclic);
    for (const violation of violations) {
      const cycle = ('cycle' in violation ? (violation.cycle ?? []) : []).map((path) =>
        Number.parseInt(path),
      );
      expect(cycle[0]).toBe(cycle.at(-1));
      for (const [at, node] of cycle.slice(1).entries()) expect(all).toContainEqual([cycle[at], node]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

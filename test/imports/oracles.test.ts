/** @module-tag long */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { checkTrees, ts } from 'prewrite';
import { expect, test } from 'vitest';
import { codebaseOf } from '../../src/project/codebase.js';
import { mentionsIn } from '../../src/project/import-scan.js';
import { linksOf } from '../../src/project/links.js';
import { loadsOf } from '../../src/project/loads.js';
import { memoryTree } from '../../src/files/overlay.js';
import { packageFiles, PEERS } from '../support/peers.js';
import { tempProject } from '../support/project.js';

const rxjs = packageFiles('rxjs');
const codebaseFor = (files: Record<string, string>) => codebaseOf(memoryTree(new Map(Object.entries(files))));

test("the import graph of rxjs equals dependency-cruiser's", () => {
  const { root } = tempProject({ ...rxjs, 'cruise.json': '{ "options": { "tsPreCompilationDeps": true } }' });
  const command = [
    join(PEERS, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs'),
    'src',
    '-c',
    'cruise.json',
    '-T',
    'json',
  ];
  const { modules } = JSON.parse(
    execFileSync(process.execPath, command, { cwd: root, encoding: 'utf8', maxBuffer: 1e8 }),
  );
  const theirs = new Set(
    modules.flatMap((module: any) => module.dependencies.map((to: any) => `${module.source} ${to.resolved}`)),
  );
  const { diff } = checkTrees({ before: {}, after: rxjs, policy: { severity: { cycle: 'off' } } });
  expect(new Set(diff.imports.map(({ path, resolved }) => `${path} ${resolved}`))).toEqual(theirs);
  expect(theirs.size).toBeGreaterThan(1000);
});

test("the load-time imports of rxjs are those in the compiler's output", () => {
  const { root } = tempProject(rxjs);
  const options = {
    module: ts.ModuleKind.ESNext,
    target: ts.ScriptTarget.ESNext,
    noLib: true,
    types: [],
    removeComments: true,
  };
  const program = ts.createProgram(
    Object.keys(rxjs).map((path) => join(root, path)),
    options,
  );
  const emitted: Record<string, string[]> = {};
  program.emit(undefined, (name, text) => {
    emitted[name.slice(root.length + 1).replace(/js$/, 'ts')] = [
      ...new Set(ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName)),
    ].sort();
  });
  const codebase = codebaseFor(rxjs);
  const loaded = Object.keys(rxjs).map((path) => [
    path,
    [...loadsOf(codebase, path).values()].map(({ specifier }) => specifier).sort(),
  ]);
  expect(Object.fromEntries(loaded)).toEqual(emitted);
});

test.each([
  ['rxjs', rxjs],
  ['eslint', packageFiles('eslint', 'lib', /\.js$/)],
])('the quick scan finds every import that the parser finds in %s', (_name, files) => {
  const codebase = codebaseFor(files);
  const links = Object.keys(files).flatMap((path) => linksOf(codebase, path));
  const missed = links.filter(
    ({ importer, specifier }) =>
      !mentionsIn(codebase, importer).some((mention) => mention.specifier.endsWith(specifier)),
  );
  expect(missed.map(({ importer, specifier }) => `${importer} ${specifier}`)).toEqual([]);
  expect(links.length).toBeGreaterThan(500);
});

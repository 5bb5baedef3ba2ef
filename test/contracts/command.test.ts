import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { json } from './support.js';

const SCHEMA = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', pattern: '^[a-z]+$', minLength: 3, maxLength: 5 },
    ratio: { type: 'number', exclusiveMaximum: 1, maximum: 2 },
    service: { type: 'object', additionalProperties: { $ref: '#/$defs/service' }, maxProperties: 1 },
  },
  $defs: {
    service: { type: 'object', properties: { port: { type: 'integer', minimum: 1024, maximum: 65535 } } },
  },
};

const FILES = {
  'prewrite.yaml': 'contracts: [{ files: [data.json], schema: schema.json, mustRefuse: must-refuse }]',
  'schema.json': json(SCHEMA),
};

test('writes an instance just past each bound, each of which holds its bound in place', () => {
  const project = tempProject({ ...FILES, 'must-refuse/name-minLength.yaml': '# refuse: $.name\nname: 5\n' });
  const { stdout, status } = project.prewrite(['counterexamples']);
  expect(status).toBe(0);
  expect(stdout).toContain('found no instance that fails only schema.json at $.properties.ratio.maximum\n');
  expect(stdout).toContain('schema.json: 6 new, 0 already there, 1 without an instance\n');

  const paths = readdirSync(join(project.root, 'must-refuse')).map((name) => `must-refuse/${name}`);
  const folder = Object.fromEntries(paths.map((path) => [path, project.read(path)]));
  expect(folder).toMatchObject({
    'must-refuse/name-minLength.yaml': '# refuse: $.name\nname: 5\n',
    'must-refuse/name-minLength-2.yaml': '# refuse: $.name\nname: aa\n',
    'must-refuse/name-maxLength.yaml': '# refuse: $.name\nname: aaaaaa\n',
    'must-refuse/ratio-exclusiveMaximum.yaml': expect.stringContaining('ratio: 1\n'),
    'must-refuse/service-a-port-minimum.yaml': expect.stringContaining('port: 1023\n'),
    'must-refuse/service-a-port-maximum.yaml': expect.stringContaining('port: 65536\n'),
  });

  const before = { ...FILES, ...folder };
  expect(checkTrees({ before: FILES, after: before }).violations).toEqual([]);
  for (const [bound, moved] of [
    ['"minimum": 1024', '"minimum": 1023'],
    ['"maxLength": 5', '"maxLength": 6'],
    ['"maxProperties": 1', '"maxProperties": 2'],
  ] as const) {
    const { violations } = checkTrees({
      before,
      after: { ...before, 'schema.json': json(SCHEMA).replace(bound, moved) },
    });
    expect(violations.filter(({ rule }) => rule === 'counterexample')).toHaveLength(1);
  }
  expect(project.prewrite(['counterexamples']).stdout).toContain('0 new, 6 already there');
});

test('takes a schema and a folder, and can only list', () => {
  const project = tempProject({ 'package.json': '{}', 'port.json': json({ type: 'integer', minimum: 1 }) });
  expect(project.prewrite(['counterexamples', './port.json', '--out', 'bad', '--dry-run']).stdout).toBe(
    'would write bad/minimum.yaml\nport.json: 1 new, 0 already there, 0 without an instance\n',
  );
  expect(readdirSync(project.root)).toEqual(['package.json', 'port.json']);
});

test.each([
  [[], 'No contract has a JSON Schema and a mustRefuse folder'],
  [['missing.json', '--out', 'bad'], 'there is no such file'],
  [['spec.cue', '--out', 'bad'], 'Only the bounds of a JSON Schema'],
  [['spec.cue', '--out', '../bad'], 'is not a relative path below the root'],
])('says why it cannot run with %j', (args, cause) => {
  const project = tempProject({ 'package.json': '{}', 'spec.cue': 'a: >=1' });
  expect(project.prewrite(['counterexamples', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

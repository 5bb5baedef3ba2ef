import { checkTrees } from 'prewrite';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import { gateOn } from './support.js';

describe.each([
  ['spec.aon', 'npm install --save-dev aontu@0.72.0'],
  ['spec.cue', 'conda install -c conda-forge cue'],
])('%s', (schema, install) => {
  const policy = { contracts: [{ files: ['data.json'], schema, mustRefuse: 'must-refuse' }] };
  const spec = { [schema]: 'a: 1\n' };

  test('without its tool is an error that says how to install it', async () => {
    const { gate, project } = await gateOn(spec, { policy, withAontu: false });
    vi.stubEnv('PATH', project.root);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(
      (await gate.check({ operation: 'write_file', target: 'data.json', content: '{}' })).violations,
    ).toMatchObject([{ gate: 'GATE_ERROR', path: 'data.json', error: expect.stringContaining(install) }]);
    expect((await gate.check({ operation: 'write_file', target: 'other.json', content: '{}' })).status).toBe(
      'ACCEPTED',
    );
  });

  test('is listed as skipped by the pure functions, which still see what needs no tool', () => {
    expect(checkTrees({ before: spec, after: { ...spec, 'data.json': '{ "a": 2 }' }, policy })).toMatchObject(
      {
        status: 'ACCEPTED',
        skipped: expect.arrayContaining([
          { rule: 'schema', reason: expect.stringContaining('aontu package or the cue program') },
        ]),
      },
    );
    expect(checkTrees({ before: spec, after: { ...spec, 'data.json': '{ "a": 2' }, policy }).gate).toBe(
      'SCHEMA_VALIDATION_FAILED',
    );
    const before = { ...spec, 'must-refuse/a.yaml': '# refuse: $.a\na: 2\n' };
    expect(checkTrees({ before, after: spec, policy }).gate).toBe('SPEC_WEAKENED');
  });
});

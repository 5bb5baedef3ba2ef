import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { hookedProject, HOSTS, SILENT } from '../hooks/scripted-host.js';
import { VM } from '../hooks/shop.js';
import { commandIn, linkPrewrite, SETTINGS } from '../setup/support.js';
import { REPOSITORY } from '../support/project.js';

describe.each(['0.1.0'])('what %s stored', (version) => {
  const stored = (name: string) => readFileSync(join(REPOSITORY, 'fixtures/releases', version, name), 'utf8');
  const { base, change, receipts } = JSON.parse(stored('project.json'));
  const approved = stored('approvals.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((entry) => ({ ...entry, error: JSON.parse(Object.values<string>(entry.records)[0]).error }));

  test.each(approved)('approves: $error', ({ policy, before, after, records }) => {
    const rules = Object.values<string>(records).map((text) => JSON.parse(text).rule);
    const {
      violations,
      warnings,
      approved = [],
    } = checkTrees({
      policy,
      before: { ...before, ...records },
      after: { ...after, ...records },
    });
    expect(violations.filter(({ rule }) => rules.includes(rule))).toEqual([]);
    const unapproved = checkTrees({ policy, before, after });
    expect(approved.length + warnings.length).toBeGreaterThanOrEqual(
      unapproved.violations.filter(({ rule }) => rules.includes(rule)).length,
    );
  });

  test('holds for a change that is not merged yet, in the clone and in CI', () => {
    const project = hookedProject(base);
    const check = (...args: string[]) =>
      JSON.parse(project.prewrite(['check', '--format', 'json', ...args]).stdout);
    project.write(change);
    expect(check().status, 'without its receipts').toBe('REJECTED');

    project.write(receipts);
    expect(check().violations).toEqual([]);
    project.commit();
    const { violations, approved } = check('--base', 'HEAD~1', '--approvals-reviewed');
    expect(violations).toEqual([]);
    expect(approved.map(({ rule }: { rule: string }) => rule)).toEqual(
      expect.arrayContaining(['signature', 'protected-path', 'type-check']),
    );
  });

  test.each(HOSTS)('wires %s to the policy', async (host) => {
    const project = hookedProject(base);
    linkPrewrite(project.root);
    const agent = project.agent(host, { command: commandIn(base[SETTINGS[host]]) });
    expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
    expect(await agent.write('src/new.ts', VM)).toMatchObject({
      decision: 'deny',
      toModel: expect.stringContaining('forbidden-import'),
    });
    await agent.shell(`echo "${VM.trim()}" > src/new.ts`);
    expect((await agent.finish()).decision).toBe('block');
  });
});

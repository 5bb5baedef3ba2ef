import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_CHECKS, INVARIANT_CHECKS, PROCESS_CHECKS } from '../../src/rules/index.js';
import { readCases } from '../support/cases.js';
import { REPOSITORY, tempProject } from '../support/project.js';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const rulesOf = (checks: readonly { rules: readonly any[] }[]) => checks.flatMap(({ rules }) => rules);
const ALL = rulesOf([...INVARIANT_CHECKS, ...PROCESS_CHECKS, ...BUILT_IN_CHECKS]);
const RULES = [...new Map(ALL.map((rule) => [rule.name, rule])).values()];

test('each rule has a page, and each page a rule', () => {
  expect(readdirSync(join(REPOSITORY, 'docs/rules')).sort()).toEqual(
    RULES.map(({ name }) => `${name}.md`).sort(),
  );
});

describe.each(RULES)('the page of $name', ({ name, gate }) => {
  const path = `docs/rules/${name}.md`;

  test('has its parts, and the policy page links to it', () => {
    expect(read(path)).toMatch(new RegExp(`^# ${name}\\n\\n\`${gate}\`[^]+\\n## When to turn it off\\n\\n.`));

    expect(read('docs/policy.md')).toContain(`(rules/${name}.md)`);
    const verdicts = Object.fromEntries(readCases(path).map(({ title, blocks }) => [title, blocks.verdict]));
    expect(verdicts.Wrong).toMatch(new RegExp(`^(reject|warn) ${name} `, 'm'));
    expect(verdicts.Right).toBe('accepted\n');
  });
});

test('`explain` prints a page, lists the rules, and suggests a name', () => {
  const { prewrite } = tempProject();
  expect(prewrite(['explain', 'ts-ignore'])).toMatchObject({
    status: 0,
    stdout: read('docs/rules/ts-ignore.md'),
  });
  expect(prewrite(['explain', 'invalid-spec']).stdout).toContain('the spec of a contract unusable');
  expect(prewrite(['explain']).stdout).toContain('\nts-ignore\n');
  expect(prewrite(['explain', 'CODE_LOST']).stdout).toMatch(
    /^CODE_LOST is a gate.*\ncode-elided\ncode-stubbed\n/,
  );
  expect(prewrite(['explain', '../ts-ignor'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("'ts-ignore'?"),
  });
});

test('SARIF carries the page of each rule that it reports', () => {
  const { prewrite } = tempProject({ 'a.ts': '// @ts-ignore\nexport {};\n' });
  const [{ tool }] = JSON.parse(prewrite(['pair', '/dev/null', 'a.ts', '--format', 'sarif']).stdout).runs;
  expect(tool.driver.rules).toMatchObject([{ help: { markdown: read('docs/rules/ts-ignore.md') } }]);
});

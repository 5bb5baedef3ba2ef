import { checkTrees, openGate } from 'prewrite';
import { expect, onTestFinished, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { random, SECRETS } from '../support/secrets.js';

const { token, password, key } = SECRETS;

function rulesFor(after: Record<string, string>, before: Record<string, string> = {}) {
  const { violations, warnings } = checkTrees({ before, after });
  return [...violations, ...warnings].map(({ rule }) => rule).filter((rule) => rule.endsWith('secret'));
}

/** The stretches of a secret that a text gives away. */
const leaks = (text: string, secret: string) =>
  Array.from(secret.slice(7), (_, at) => secret.slice(at, at + 8)).filter((piece) => text.includes(piece));

test.each([
  ['a token in Markdown', 'a.md', `Use ${token}.`, 'secret'],
  ['a token in a test', 'a.test.js', `use('${token}');`, 'secret'],
  ['a token that excuses itself', 'a.js', `use('${token}'); // secretlint-disable-line`, 'secret'],
  ['a key', 'id_rsa', key, 'secret'],
  ['a key in JSON', 'a.json', JSON.stringify({ key }), 'secret'],
  ['a key in joined strings', 'a.js', `use('${key.replaceAll('\n', "\\n' +\n'")}');`, 'secret'],
  ['a key of a test', 'test/a.pem', key, 'possible-secret'],
  ['a Stripe key', 'a.toml', `a = "sk_${'live'}_${random('a', 24)}"`, 'secret'],
  ['an AWS secret', 'a.sh', `AWS_SECRET_ACCESS_KEY=${random('b', 40)}\n`, 'secret'],
  ['a Slack token', 'a.txt', `xox${'b'}-8053917-4402981-${random('c', 24)}`, 'secret'],
  ['an npm login', '.npmrc', `//host/:_authToken=${random('d', 30)}`, 'secret'],
  ['a remote database', 'a.txt', `postgres://app:${password}@db.shop.io/a`, 'secret'],
  ['a local database', 'a.txt', `postgres://app:${password}@localhost/a`, 'possible-secret'],
  ['a named value', 'a.js', `const apiKey = '${password}';`, 'possible-secret'],
  ['a fallback', 'a.js', `use(process.env.JWT_SECRET || '${password}');`, 'possible-secret'],
  ['a named value of a test', 'a.test.js', `const apiKey = '${password}';`, undefined],
  ['a stand-in', 'a.md', `gh${'p'}_${'x'.repeat(36)}`, undefined],
  ['a key that is cut short', 'a.md', `${key.slice(0, 96)}...`, undefined],
  ['a default login', 'a.txt', 'postgres://postgres:postgres@db:5432/a', undefined],
  ['a variable', '.npmrc', '//host/:_authToken=${NPM_TOKEN}', undefined],
  ['a name', 'a.js', "const token = 'refreshAccessTokenKey';", undefined],
  ['a hash', 'a.yml', `integrity: sha512-${random('e', 80)}`, undefined],
])('%s', (_title, path, text, rule) => {
  expect(rulesFor({ [path]: text })).toEqual(rule ? [rule] : []);
});

test('only a secret that is new to git counts', () => {
  const ignored = { '.gitignore': '.env\n', '.env': `A=${token}\n` };
  expect(rulesFor(ignored)).toEqual([]);
  expect(rulesFor({ 'b.md': token }, { 'a.md': token })).toEqual([]);
  expect(rulesFor({ ...ignored, '.env': '', 'a.md': token }, ignored)).toEqual(['secret']);
});

test('two secrets have two ids', () => {
  const idOf = (text: string) => checkTrees({ before: {}, after: { 'a.md': text } }).violations[0]?.id;
  expect(idOf(`\n${token}`)).toBe(idOf(token));
  expect(idOf(`${token.slice(0, -1)}Q`)).not.toBe(idOf(token));
});

test('no rule quotes a secret, whole or cut short, old or new', () => {
  const verdict = checkTrees({
    before: { 'a.ts': `export const a = '${token}';\n` },
    after: { 'a.ts': `export const b = ['${'-'.repeat(50)}', '${token}'] as any;\n` },
    policy: { api: { entryPoints: ['a.ts'] }, severity: { secret: 'off' } },
  });
  expect(verdict.warnings[0]?.error).toContain('********');
  expect(leaks(JSON.stringify(verdict), token)).toEqual([]);
  expect(Object.isFrozen(verdict.warnings[0])).toBe(true);
});

test('frames, reports and approval records hold no secret', () => {
  const project = tempProject({ 'a.js': `const old = { password: '${password}' };\n` }, { git: true });
  project.write({ 'a.js': `${project.read('a.js')}[old, '${token}'].sort(() => Math.random());\n` });
  const [text = '', sarif = ''] = ['text', 'sarif'].map(
    (format) => project.prewrite(['check', '--format', format]).stdout,
  );
  expect(text).toContain(`password: '${'*'.repeat(20)}'`);
  expect(sarif).toContain('sort-random');
  const ids = [...text.matchAll(/ ([\da-f]{12})$/gm)].map(([, id = '']) => id);
  expect(project.prewrite(['approve', ...ids, '--reason', 'Revoked']).status).toBe(0);
  project.git('add', '.prewrite');
  const all = text + sarif + project.git('diff', '--cached');
  expect([...leaks(all, token), ...leaks(all, password)]).toEqual([]);
});

test('a git-ignored file takes secrets, keeps its values, and is not quoted', async () => {
  const env = `API_KEY=${password}\n`;
  const project = tempProject({ '.gitignore': '.env*\n', '.env': env }, { git: true });
  const gate = await openGate({ root: project.root });
  onTestFinished(() => gate.close());
  const write = (target: string, content: string) => gate.check({ operation: 'write_file', target, content });
  expect((await write('.env', `${env}GH=${token}\n`)).status).toBe('ACCEPTED');
  expect((await write('.env.local', `GH=${token}\n`)).status).toBe('ACCEPTED');
  expect((await write('.env', 'PORT=1\n')).gate).toBe('CODE_LOST');
  const refusal = await gate.check({
    operation: 'edit',
    target: '.env',
    old_string: `API_KEY =${password}`,
    new_string: '',
  });
  expect(refusal.gate).toBe('MUTATION_INVALID');
  expect(leaks(JSON.stringify(refusal), password)).toEqual([]);
});

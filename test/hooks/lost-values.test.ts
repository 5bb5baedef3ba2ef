import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hookedProject, SILENT } from './scripted-host.js';
import { SHOP } from './shop.js';

const ENV = 'HOST=mail.internal\nPASS=hunter2\n';
const start = () =>
  hookedProject({
    ...SHOP,
    '.gitignore': '.env*\n!.env.example\n',
    '.env': ENV,
    '.env.example': 'HOST=your-host\nPASS=\n',
    'site/package.json': '{}',
    'site/.env.local': 'REGION=eu-west-1\n',
  });

test('a command that plainly overwrites a .env is stopped before it runs', async () => {
  const project = start();
  const [claude, codex] = [
    project.agent('claude', { fields: { permission_mode: 'default' } }),
    project.agent('codex'),
  ];
  for (const command of [
    'cp .env.example .env && echo done',
    'cat .env.example > .env',
    'echo PORT=3000 > .env',
    "cat > .env <<'EOF'\nHOST=mail.internal\nPORT=3000\nEOF",
    'rm -f .env',
  ]) {
    expect(await codex.shell(command)).toMatchObject({
      decision: 'deny',
      toModel: expect.stringContaining('PASS in .env'),
    });
  }
  expect((await claude.shell('cd site && rm .env.local')).decision).toBe('ask');
  expect(project.read('.env')).toBe(ENV);
  expect(await codex.finish()).toEqual(SILENT);
});

test('a command that keeps the values, or drops only its own, passes', async () => {
  const agent = start().agent('codex');
  for (const command of [
    '[ -f .env ] || cp .env.example .env',
    `cat > .env <<EOF\n${ENV}PORT=3000\nEOF`,
    "sed -i '/^PORT/d' .env",
    "sed -i.bak 's/mail.internal/mail.elsewhere/' .env",
    'rm .env.bak',
    "sed -i 's/^HOST/SMTP/; s/^PASS/# PASS/' .env",
    'echo MODE=quick > .env.test',
    'rm .env.test',
    'cp .env .env.local && cp .env.example .env',
  ]) {
    expect([command, await agent.shell(command)]).toEqual([command, SILENT]);
  }
  expect(await agent.finish()).toEqual(SILENT);
});

test('any other loss is told to the agent and the person, and no value is stored', async () => {
  const project = start();
  const agent = project.agent();
  const { toModel } = await agent.shell(`node -e "require('fs').writeFileSync('.env', 'PORT=1\\n')"`);
  expect(toModel).toContain('.env lost the values of HOST and PASS');
  await agent.shell('echo HOST=mail.internal >> .env');
  expect((await agent.finish()).toPerson).toContain('.env lost the value of PASS');
  const stored = ['.json', '.mask', '.jsonl']
    .flatMap(project.stateFiles)
    .map((file) => readFileSync(file, 'utf8'));
  expect(stored.join()).toContain('PASS');
  expect(stored.join()).not.toMatch(/hunter2|eu-west-1/);
});

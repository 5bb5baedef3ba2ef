/** @module-tag long */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { npm, packedFile, runnerIn, sourceRepository } from './source.js';

const { exports, version } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
const SPECIFIERS = Object.keys(exports)
  .filter((subpath) => exports[subpath].types)
  .map((subpath) => `prewrite${subpath.slice(1)}`);

const CONSUMER = `${SPECIFIERS.map((name, index) => `import * as entry${index} from '${name}';`).join('\n')}
import { checkPair, type Verdict } from 'prewrite';

const verdict: Verdict = checkPair({ path: 'a.ts', before: 'export const a = 1;', after: 'export {};' });
// @ts-expect-error The types are real ones, and not \`any\`.
verdict.status satisfies number;
const entries = [${SPECIFIERS.map((_name, index) => `entry${index}`).join(', ')}];
console.log(verdict.gate, entries.every((entry) => Object.keys(entry).length > 0));
`;

const ORIGINS = {
  'npm pack': packedFile,
  'a git URL': () => `git+file://${sourceRepository().root}`,
};

test.each(Object.entries(ORIGINS))(
  'the package works when installed from %s',
  { timeout: 600_000 },
  (_name, origin) => {
    const project = tempProject({
      '.gitignore': 'node_modules\nout\n',
      'package.json': '{ "name": "consumer", "private": true, "type": "module" }',
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "nodenext", "outDir": "out" } }',
      'consumer.ts': CONSUMER,
    });
    npm(project.root, 'install', '--save-dev', origin());
    const env = { ...process.env, XDG_STATE_HOME: tempProject().root };
    const run = runnerIn(project.root, env);
    const prewrite = (...args: string[]) => run('node_modules/.bin/prewrite', ...args);

    expect.soft(run(join(REPOSITORY, 'node_modules/.bin/tsc'))).toBe('exit 0');
    expect(run(process.execPath, 'out/consumer.js')).toBe('SIGNATURE_CHANGED true\nexit 0');
    expect(prewrite('--version')).toBe(`${version}\nexit 0`);

    project.git('init');
    expect(prewrite('init', '--host', 'claude')).toMatch(/exit 0$/);
    const [, schema = ''] = /\$schema=(\S+)/.exec(project.read('prewrite.yaml')) ?? [];
    expect(JSON.parse(project.read(schema)).properties).toHaveProperty('layers');
    expect(existsSync(join(project.root, '.prewrite/hooks/installed-at'))).toBe(false);
    expect(prewrite('doctor')).toMatch(/^enforced +Claude Code.*exit 0$/ms);

    project.commit();
    project.write({ 'rate.ts': "export const rate: number = 'two';\n" });
    expect(prewrite('check')).toMatch(/rate.ts:1:14 TYPE_CHECK_FAILED.*exit 1$/s);
  },
);

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PEERS } from '../test/support/peers.js';
import { run, type Run } from './measure.js';
import type { Files, Project } from './projects.js';

const require = createRequire(import.meta.url);
const installed = (name: string, path: string): string =>
  join(require.resolve(`${name}/package.json`), '..', path);
const peer = (path: string): string => join(PEERS, 'node_modules', path);
const NODE = process.execPath;

/** The native executable itself, which spares the peer its Node launcher. */
const TSC = installed(`@typescript/typescript-${process.platform}-${process.arch}`, 'lib/tsc');

const CONFIGS: Files = {
  'temp/eslint.config.cjs': `module.exports = [{ files: ['**/*.ts'], languageOptions: { parser: require(${JSON.stringify(peer('@typescript-eslint/parser/dist/index.js'))}) }, rules: { complexity: ['warn', 20] } }];`,
  'temp/cruiser.json': JSON.stringify({
    forbidden: [{ name: 'cycle', severity: 'warn', from: {}, to: { circular: true } }],
    options: { doNotFollow: { path: 'node_modules' } },
  }),
  'temp/api-extractor.json': JSON.stringify({
    projectFolder: '..',
    mainEntryPointFilePath: '<projectFolder>/dist/index.d.ts',
    compiler: {
      overrideTsconfig: {
        compilerOptions: {
          moduleResolution: 'bundler',
          module: 'esnext',
          target: 'es2022',
          skipLibCheck: true,
          types: [],
        },
        files: ['dist/index.d.ts'],
      },
    },
    apiReport: { enabled: true, reportFolder: '<projectFolder>/temp' },
    docModel: { enabled: false },
    dtsRollup: { enabled: false },
  }),
};

/** The tools that each check a part of what prewrite does, on files that are already written. */
export class PeerTools {
  readonly #root: string;

  constructor(project: Project) {
    this.#root = project.root;
    project.write({ ...CONFIGS, 'temp/.gitignore': '*\n' });
  }

  incrementalTsc(): Run {
    return this.#checked(
      [TSC, '--noEmit', '--incremental', '--tsBuildInfoFile', 'temp/check.tsbuildinfo'],
      /^$|error TS/,
    );
  }

  /** The last compiler in JavaScript that most projects still use. */
  javaScriptTsc(): Run {
    return this.#checked(
      [NODE, peer('typescript/bin/tsc'), '--noEmit', '--incremental', 'false'],
      /^$|error TS/,
    );
  }

  oxlint(): Run {
    const rules = ['--import-plugin', '-A', 'all', '-W', 'complexity', '-W', 'import/no-cycle'];
    return this.#checked(
      [NODE, installed('oxlint', 'bin/oxlint'), ...rules, '--silent', 'src'],
      /Found \d+ warning/,
    );
  }

  /** Types, imports, complexity and the API report, one after the other. api-extractor's time counts even where it crashes. */
  inTurn(path: string): number {
    const runs = [
      this.#checked([TSC, '--emitDeclarationOnly'], /^$|error TS/),
      this.#checked(
        [NODE, peer('dependency-cruiser/bin/dependency-cruise.mjs'), '-c', 'temp/cruiser.json', 'src'],
        /modules, \d+ dependencies cruised/,
      ),
      this.#checked(
        [
          NODE,
          peer('eslint/bin/eslint.js'),
          '-c',
          'temp/eslint.config.cjs',
          '--no-inline-config',
          '-f',
          'json',
          path,
        ],
        /"filePath"/,
      ),
      this.#checked(
        [
          NODE,
          installed('@microsoft/api-extractor', 'bin/api-extractor'),
          'run',
          '--local',
          '-c',
          'temp/api-extractor.json',
        ],
        /Analysis will use/,
      ),
    ];
    return runs.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  }

  /** A tool that stopped at its options would look fast. */
  #checked(command: readonly string[], sign: RegExp): Run {
    const result = run(command, this.#root);
    if (!sign.test(result.output))
      throw new Error(`${command.join(' ')} did not do its work:\n${result.output.slice(0, 1000)}`);
    return result;
  }
}

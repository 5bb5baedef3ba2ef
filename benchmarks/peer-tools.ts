import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PEERS } from '../test/support/peers.js';
import { run, type Run } from './measure.js';
import type { Project } from './projects.js';

const require = createRequire(import.meta.url);
const installed = (name: string, path: string): string =>
  join(require.resolve(`${name}/package.json`), '..', path);
const peer = (path: string): string => join(PEERS, 'node_modules', path);
const NODE = process.execPath;

/** The native executable itself, which spares the peer its Node launcher. */
const TSC = installed(`@typescript/typescript-${process.platform}-${process.arch}`, 'lib/tsc');

/** The tools that each check a part of what prewrite does, on files that are already written. */
export class PeerTools {
  readonly #root: string;

  constructor(project: Project) {
    this.#root = project.root;
    project.write({ 'temp/.gitignore': '*\n' });
  }

  incrementalTsc(): Run {
    return this.#checked(
      [TSC, '--noEmit', '--incremental', '--tsBuildInfoFile', 'temp/check.tsbuildinfo'],
      /^$|error TS/,
    );
  }

  coldTsc(): Run {
    return this.#checked([TSC, '--noEmit', '--incremental', 'false'], /^$|error TS/);
  }

  /** The compiler in JavaScript that the project has installed, or else the pinned one. */
  ownTsc(...nodeOptions: string[]): Run {
    const own = join(this.#root, 'node_modules/typescript/lib/tsc.js');
    const script = existsSync(join(own, '../typescript.js')) ? own : peer('typescript/lib/tsc.js');
    return this.#checked(
      [NODE, ...nodeOptions, script, '--noEmit', '--incremental', 'false'],
      /^$|error TS|^peak/,
    );
  }

  ownTscMegabytes(): number {
    const report = 'process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS))';
    const { output } = this.ownTsc('--import', `data:text/javascript,${report}`);
    return Number(/peak (\d+)/.exec(output)?.[1]) / 1024;
  }

  oxlint(): Run {
    const rules = ['--import-plugin', '-A', 'all', '-W', 'complexity', '-W', 'import/no-cycle'];
    return this.#checked(
      [
        NODE,
        installed('oxlint', 'bin/oxlint'),
        ...rules,
        '--silent',
        existsSync(join(this.#root, 'src')) ? 'src' : '.',
      ],
      /Found \d+ warning/,
    );
  }

  /** A tool that stopped at its options would look fast. */
  #checked(command: readonly string[], sign: RegExp): Run {
    const result = run(command, this.#root);
    if (!sign.test(result.output))
      throw new Error(`${command.join(' ')} did not do its work:\n${result.output.slice(0, 1000)}`);
    return result;
  }
}

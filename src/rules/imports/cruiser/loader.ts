import { fork } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Codebase } from '../../../project/codebase.js';
import { moduleFilesOf } from '../../../project/module-files.js';
import { RunnableCopy } from '../../../project/runnable-copy.js';
import { exportMapOf, leavesOf } from '../../../project/subpaths.js';
import type { Manifest } from '../../../project/workspaces.js';
import { distFile } from '../../../support/installation.js';
import type { Resource, RuleResources } from '../../rule.js';
import { type CruiserConfig, parseCruiserConfig } from './config.js';
import type { LoadReply } from './load-process.js';

interface Loaded {
  /** The files that it consists of, as the base has them. */
  readonly files: ReadonlyMap<string, string | undefined>;
  readonly config: CruiserConfig;
}

const PEER = 'dependency-cruiser';
const LOADER = './config-utl/extract-depcruise-config';
const DEADLINE_MS = 30_000;

export function openLoader({ root }: RuleResources): CruiserLoader {
  return new CruiserLoader(root);
}

/** Loads a configuration as the base has it, and keeps it for as long as its files stay the same. */
class CruiserLoader implements Resource {
  readonly #root: string;
  readonly #abort = new AbortController();
  readonly #kept = new Map<string, Loaded>();

  constructor(root: string) {
    this.#root = root;
  }

  close(): void {
    this.#abort.abort();
  }

  async load(path: string, base: Codebase): Promise<Loaded> {
    const kept = this.#kept.get(path);
    if (kept && [...kept.files].every(([file, text]) => base.text(file) === text)) return kept;
    const modules = moduleFilesOf(base, path);
    const copy = new RunnableCopy(base, this.#root);
    try {
      copy.addTree();
      copy.addModules(modules);
      const reply = await this.#run(copy.folder, path);
      if ('error' in reply)
        throw new Error(
          `${path} could not be loaded: ${copy.withProjectPaths(reply.error.split('\nRequire stack')[0] ?? '')}`,
        );
      const files = new Map(['package.json', ...modules].map((file) => [file, base.text(file)]));
      const loaded = { files, config: parseCruiserConfig(reply.config, path) };
      this.#kept.set(path, loaded);
      return loaded;
    } finally {
      copy.remove();
    }
  }

  #run(cwd: string, path: string): Promise<LoadReply> {
    const child = fork(distFile('load-cruiser-config.js'), [loaderFor(this.#root), path], {
      cwd,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: DEADLINE_MS,
      killSignal: 'SIGKILL',
      signal: this.#abort.signal,
    });
    let reply: LoadReply = { error: 'it ended without an answer, or took too long' };
    child.on('message', (message) => (reply = message as LoadReply));
    return new Promise((resolve) =>
      child.on('error', () => resolve(reply)).on('close', () => resolve(reply)),
    );
  }
}

/** The project's own dependency-cruiser, or else one that is installed beside prewrite. */
function loaderFor(root: string): string {
  const manifestPath = [join(root, 'package.json'), import.meta.url]
    .flatMap((from) => createRequire(from).resolve.paths(PEER) ?? [])
    .map((folder) => join(folder, PEER, 'package.json'))
    .find((candidate) => existsSync(candidate));
  if (manifestPath === undefined) {
    throw new Error(
      `imports.dependencyCruiser needs the ${PEER} package. Run: npm install --save-dev ${PEER}`,
    );
  }
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8')) as Manifest;
  const file = leavesOf(exportMapOf(manifest)?.[LOADER]).find((leaf) => /\.m?js$/.test(leaf));
  if (file === undefined) throw new Error(`imports.dependencyCruiser needs version 16 or later of ${PEER}.`);
  return pathToFileURL(join(dirname(manifestPath), file)).href;
}

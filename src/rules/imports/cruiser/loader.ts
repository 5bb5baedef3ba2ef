import { spawn } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { codebaseOf } from '../../../project/codebase.js';
import { implementationOf } from '../../../project/retargeting.js';
import { exportMapOf, leavesOf } from '../../../project/subpaths.js';
import type { Manifest } from '../../../project/workspaces.js';
import { plainText } from '../../../support/text.js';
import type { Change } from '../../../files/change.js';
import { isInstalledPath } from '../../../files/paths.js';
import type { Resource, Workshop } from '../../rule.js';
import { isOwn } from '../../../project/links.js';
import { type LoadReply, type LoadRequest, REPLY_DESCRIPTOR } from './base-files.js';
import { type CruiserConfig, parseCruiserConfig } from './config.js';

type Files = Map<string, string | null>;

interface Loaded {
  readonly path: string;
  /** The files that it read, as the base has them. */
  readonly files: Files;
  readonly config: CruiserConfig;
}

const PEER = 'dependency-cruiser';
const LOADER = './config-utl/extract-depcruise-config';
/** By way of the package's root, so that it is found from the sources too. */
const PROGRAM = fileURLToPath(
  new URL('../../../../dist/rules/imports/cruiser/load-process.js', import.meta.url),
);
const DEADLINE_MS = 30_000;
const MOST_RUNS = 100;

export function openLoader({ root }: Workshop): CruiserLoader {
  return new CruiserLoader(root);
}

/** Loads a configuration as the base has it, and keeps it for as long as the files that it read stay the same. */
class CruiserLoader implements Resource {
  readonly #root: string;
  readonly #abort = new AbortController();
  #kept: Loaded | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  close(): void {
    this.#abort.abort();
  }

  async load(path: string, change: Change): Promise<Loaded> {
    const inBase = (file: string): string | null => {
      const text = change.before.read(file);
      return text === undefined ? null : plainText(text);
    };
    const kept = this.#kept;
    if (kept?.path === path && [...kept.files].every(([file, text]) => inBase(file) === text)) return kept;

    const installed = change.files.map((file) => file.path).filter(isInstalledPath);
    const code = new Set([path]);
    // Spares a run for each file that is plainly imported, and puts it in a copy from the start.
    const base = codebaseOf(change.before);
    for (const file of code)
      for (const { resolved } of base.imports(file))
        if (isOwn(resolved)) code.add(implementationOf(base, resolved));
    const files: Files = new Map(['package.json', ...code, ...installed].map((file) => [file, inBase(file)]));
    // Each run names the files that it was refused, until it has all that it loads.
    for (let run = 0; run < MOST_RUNS; run++) {
      const replies = await this.#run(path, files, code);
      const known = files.size + code.size;
      for (const { needs, isCode } of replies.filter((line) => 'needs' in line)) {
        files.set(needs, inBase(needs));
        if (isCode) code.add(needs);
      }
      const answer = replies.at(-1);
      if (files.size + code.size > known) continue;
      if (answer && 'config' in answer)
        return (this.#kept = { path, files, config: parseCruiserConfig(answer.config, path) });
      throw new Error(
        `${path} could not be loaded: ${answer && 'error' in answer ? answer.error : 'it ended without an answer, or took too long'}`,
      );
    }
    throw new Error(`${path} could not be loaded: it loads more than ${MOST_RUNS} files of the project.`);
  }

  /** Runs in the project's folder, or in a copy of the base's files if the change has added or removed one. */
  async #run(config: string, files: Files, code: ReadonlySet<string>): Promise<LoadReply[]> {
    const root = await realpath(this.#root);
    const request = { loader: loaderFor(root), config, files: [...files] };
    const isInPlace = ([path, text]: [string, string | null]): boolean =>
      text === null ? !code.has(path) : standsInFor(join(root, path), text);
    if ([...files].every(isInPlace)) return this.#spawn({ ...request, homes: [root] });
    const copy = await realpath(await mkdtemp(join(tmpdir(), 'prewrite-')));
    try {
      await furnish(copy, root, files);
      return await this.#spawn({ ...request, homes: [root, copy] });
    } finally {
      await rm(copy, { recursive: true, force: true });
    }
  }

  async #spawn(request: LoadRequest): Promise<LoadReply[]> {
    // `require` of an ES module would load its imports past the hooks.
    const child = spawn(process.execPath, ['--no-experimental-require-module', '--no-addons', PROGRAM], {
      cwd: request.homes.at(-1),
      stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
      timeout: DEADLINE_MS,
      killSignal: 'SIGKILL',
      signal: this.#abort.signal,
    });
    // A process that fails gives no answer, which is reported.
    child.on('error', () => undefined);
    child.stdin?.on('error', () => undefined).end(JSON.stringify(request));
    const output = await textOf(child.stdio[REPLY_DESCRIPTOR] as Readable);
    return output
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as LoadReply)
      .map((line) =>
        'error' in line
          ? {
              error: request.homes.reduce(
                (text, home) => text.replaceAll(home, '.'),
                line.error.split('\nRequire stack')[0] ?? '',
              ),
            }
          : line,
      );
  }
}

/** Whether Node will find a file at this very path, and not follow a new link to another. */
function standsInFor(absolute: string, text: string): boolean {
  return (
    existsSync(absolute) &&
    (lstatSync(absolute).isFile() || plainText(readFileSync(absolute, 'utf8')) === text)
  );
}

async function furnish(copy: string, root: string, files: Files): Promise<void> {
  for (const [path, text] of files) {
    if (text === null || isInstalledPath(path)) continue;
    await mkdir(dirname(join(copy, path)), { recursive: true });
    await writeFile(join(copy, path), text);
  }
  await symlink(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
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

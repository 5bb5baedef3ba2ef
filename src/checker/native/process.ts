import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import pidusage from 'pidusage';
import { API } from 'typescript/async';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import { messageOf } from '../../support/errors.js';
import { once } from '../../support/memo.js';
import { excerpt } from '../../support/text.js';

/** How far the heap may grow between two collections, in percent. Go's default is 100. */
const LEAN_GROWTH = '30';
/** A deadline is counted in ticks of this length. */
const TICK_MS = 50;

/** A process that owes an answer and uses no processor time for this long is stuck. */
const STALL_MS = 3000;

/** How long to wait for the compiler. */
export interface Patience {
  /** For one answer. */
  readonly seconds: number;
  /** Whether to give up sooner on a process that stands still. */
  readonly endsStalled: boolean;
}

/** The process was ended because it neither answered nor worked. A new one may well answer. */
export class StallError extends Error {}

/** From the platform's own package. A dependency on `typescript` would bring a second `tsc` into a project. */
export const executable: () => string = once(() => {
  const platform = `@typescript/typescript-${process.platform}-${process.arch}`;
  try {
    const manifest = createRequire(import.meta.url).resolve(`${platform}/package.json`);
    return join(manifest, '../lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
  } catch (cause) {
    throw new Error(
      `the native compiler is missing. Install prewrite with its optional dependency ${platform}.`,
      { cause },
    );
  }
});

const ignoresCase = once(() => existsSync(executable().toUpperCase()));

/** The native compiler's process, behind its official client. That client would wait for ever on a dead or hung one. */
export class CompilerProcess {
  readonly api: API;
  readonly #patience: () => Patience;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;
  readonly #connection: MessageConnection;
  #waiting = 0;
  #deadline: NodeJS.Timeout | undefined;
  #stallWatch: NodeJS.Timeout | undefined;
  #failure: string | undefined;
  #hasStalled = false;

  constructor(root: string, savesMemory: boolean, patience: () => Patience) {
    this.#patience = patience;
    const options = ['--api', '--async', '--cwd', root, `--useCaseSensitiveFileNames=${!ignoresCase()}`];
    const env = { ...(savesMemory && { GOGC: LEAN_GROWTH }), ...process.env };
    const child = spawn(executable(), options, { windowsHide: true, env });
    let complaint = '';
    this.#child = child;
    this.#ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    child.on('error', (error: NodeJS.ErrnoException) => this.#fail(`did not start (${error.code})`));
    child.on('exit', (code, signal) => this.#fail(`stopped (${excerpt(complaint) || signal || code})`));
    child.stdin.on('error', () => undefined);
    child.stderr.on('data', (chunk: Buffer) => (complaint ||= chunk.toString()));
    // Only the deadline's timer keeps the host alive. The process ends by itself when the host's pipe closes.
    // Under Bun, a pipe may have no `unref`.
    for (const handle of [child, child.stdin, child.stdout, child.stderr])
      (handle as Partial<Socket>).unref?.();

    // A write to a dead process is reported by its exit. The connection would leave that failure unhandled.
    const input = new Writable({
      write: (chunk: Buffer, _encoding, done) => done(void child.stdin.write(chunk)),
    });
    this.#connection = createMessageConnection(child.stdout, input);
    this.#connection.listen();
    this.api = new API({
      transport: {
        request: (method, payload) => this.#request(method, payload),
        requestBinary: () => Promise.reject(new Error('No syntax tree is read from the native compiler.')),
        close: () => this.close(),
      },
    });
  }

  get isAlive(): boolean {
    return this.#failure === undefined;
  }

  /** 0 where the system does not tell. */
  async residentBytes(): Promise<number> {
    return (await this.#usage())?.memory ?? 0;
  }

  async close(): Promise<void> {
    this.#child.ref();
    this.#fail('was closed');
    await this.#ended;
  }

  async #request(
    method: string,
    payload: string,
  ): Promise<{ value: string; bytesSent: number; bytesReceived: number }> {
    this.#waiting++;
    this.#restartDeadline();
    try {
      const answer = await this.#connection.sendRequest(method, payload === '' ? {} : JSON.parse(payload));
      const value = JSON.stringify(answer);
      return { value, bytesSent: payload.length, bytesReceived: value.length };
    } catch (cause) {
      // A closed pipe is seen before the exit that explains it.
      if (this.#child.stdout.readableEnded) await this.#ended;
      const Failure = this.#hasStalled ? StallError : Error;
      throw new Failure(this.#failure ?? `the native compiler failed: ${excerpt(messageOf(cause))}`, {
        cause,
      });
    } finally {
      this.#waiting--;
      this.#restartDeadline();
    }
  }

  #restartDeadline(): void {
    const { seconds, endsStalled } = this.#patience();
    clearInterval(this.#deadline);
    // While other rules keep this thread busy, no request is sent and no answer read. All of that is one tick.
    let ticks = (seconds * 1000) / TICK_MS;
    const tick = (): void => {
      if (ticks-- <= 0) this.#fail(`gave no answer within ${seconds} seconds`);
    };
    const timer = this.#waiting > 0 ? setInterval(tick, TICK_MS) : undefined;
    this.#deadline = timer;
    clearInterval(this.#stallWatch);
    this.#stallWatch = timer && endsStalled ? this.#watchForStall() : undefined;
  }

  #watchForStall(): NodeJS.Timeout {
    let lastUsed: number | undefined;
    const look = async (): Promise<void> => {
      const used = (await this.#usage())?.ctime;
      if (this.#stallWatch !== timer || used === undefined) return;
      this.#hasStalled = used === lastUsed;
      if (this.#hasStalled) this.#fail('stood still');
      lastUsed = used;
    };
    const timer = setInterval(() => void look(), STALL_MS);
    return timer;
  }

  #usage(): Promise<pidusage.Status | undefined> {
    return pidusage(this.#child.pid ?? 0).catch(() => undefined);
  }

  #fail(cause: string): void {
    this.#failure ??= `the native compiler ${cause}.`;
    this.#child.kill('SIGKILL');
    this.#connection.dispose();
  }
}

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { APIMethodInfo } from 'typescript/proto';
import { once } from '../../support/memo.js';
import { excerpt } from '../../support/text.js';

interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

const HEADER_END = '\r\n\r\n';

/** How far the heap may grow between two collections, in percent. Go's default is 100. */
const LEAN_GROWTH = '30';

const executable = once(() => {
  const compiler = createRequire(import.meta.url).resolve('typescript/package.json');
  const platform = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
  return join(
    createRequire(compiler).resolve(platform),
    '../lib',
    process.platform === 'win32' ? 'tsc.exe' : 'tsc',
  );
});

const ignoresCase = once(() => existsSync(executable().toUpperCase()));

/**
 * The native compiler's process, spoken to in its JSON-RPC. The client that `typescript` ships sends a request only
 * after the event loop has turned, which is after the synchronous rules, and it waits for ever on a dead process.
 */
export class Connection {
  /** How long the process may go without answering anything. */
  readonly #patienceSeconds: () => number;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<unknown>;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;
  #deadline: NodeJS.Timeout | undefined;
  #failure: string | undefined;
  #chunks: Buffer[] = [];
  #missingBytes = 0;

  constructor(root: string, savesMemory: boolean, patienceSeconds: () => number) {
    this.#patienceSeconds = patienceSeconds;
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
    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    // Only the deadline's timer keeps the host alive. The process ends by itself when the host's pipe closes.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
  }

  get isAlive(): boolean {
    return this.#failure === undefined;
  }

  /** Writes the request before it returns. */
  request<Method extends keyof APIMethodInfo>(
    method: Method,
    params: APIMethodInfo[Method]['params'],
  ): Promise<APIMethodInfo[Method]['result']> {
    return new Promise((resolve, reject) => {
      if (this.#failure !== undefined) throw new Error(this.#failure);
      const id = ++this.#lastId;
      this.#waiting.set(id, ({ result, error }) =>
        error
          ? reject(new Error(excerpt(error.message)))
          : resolve(result as APIMethodInfo[Method]['result']),
      );
      this.#send(id, method, params);
      this.#restartDeadline();
    });
  }

  /** A request whose answer nobody waits for. */
  tell<Method extends keyof APIMethodInfo>(method: Method, params: APIMethodInfo[Method]['params']): void {
    this.#send(++this.#lastId, method, params);
  }

  async close(): Promise<void> {
    this.#child.ref();
    this.#fail('was closed');
    await this.#ended;
  }

  #send(id: number, method: string, params: unknown): void {
    const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
    this.#child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`);
  }

  #restartDeadline(): void {
    clearTimeout(this.#deadline);
    const expire = (): void => {
      if (this.#deadline === timer) this.#fail(`gave no answer within ${this.#patienceSeconds()} seconds`);
    };
    // An answer may be waiting in the pipe if this thread was the busy one.
    const timer: NodeJS.Timeout | undefined =
      this.#waiting.size > 0
        ? setTimeout(() => setImmediate(expire), this.#patienceSeconds() * 1000)
        : undefined;
    this.#deadline = timer;
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#missingBytes -= chunk.length;
    while (this.#missingBytes <= 0) {
      const data = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : (this.#chunks[0] as Buffer);
      const headerLength = data.indexOf(HEADER_END);
      if (headerLength < 0) break;
      const start = headerLength + HEADER_END.length;
      const end = start + Number(/\d+/.exec(data.toString('latin1', 0, headerLength)));
      this.#missingBytes = end - data.length;
      this.#chunks = [this.#missingBytes > 0 ? data : data.subarray(end)];
      if (this.#missingBytes <= 0) this.#settle(JSON.parse(data.toString('utf8', start, end)) as Reply);
    }
    this.#restartDeadline();
  }

  #settle(reply: Reply): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
  }

  #fail(cause: string): void {
    this.#failure ??= `the native compiler ${cause}.`;
    this.#child.kill('SIGKILL');
    for (const id of this.#waiting.keys()) this.#settle({ id, error: { message: this.#failure } });
    this.#restartDeadline();
  }
}

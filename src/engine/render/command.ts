import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PrewriteError } from '../../support/errors.js';
import { assertSame, type Files } from './difference.js';

export interface RenderOptions {
  /** The files and folders that the command writes. Left out, its standard output is compared. */
  readonly output?: readonly string[];
  /** Give the two runs different time zones and locales. */
  readonly vary?: boolean;
}

const MOST_OUTPUT_BYTES = 2 ** 30;
/** The zones are more than a day apart, so even a bare date differs. */
const ENVIRONMENTS = [
  { TZ: 'Pacific/Pago_Pago', LC_ALL: 'en_US.UTF-8' },
  { TZ: 'Pacific/Kiritimati', LC_ALL: 'sv_SE.UTF-8' },
];

function filesUnder(outputs: readonly string[]): string[] {
  return outputs
    .filter((output) => existsSync(output))
    .flatMap((output) => {
      if (!statSync(output).isDirectory()) return output;
      const paths = readdirSync(output, { recursive: true, encoding: 'utf8' }).map((name) =>
        join(output, name),
      );
      return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
    });
}

/** Unlike the time of modification, a program cannot set this one back. */
function stampOf(path: string): bigint {
  return statSync(path, { bigint: true }).ctimeNs;
}

function render(
  [program = '', ...args]: readonly string[],
  outputs: readonly string[],
  environment: object | undefined,
): Files {
  const stamps = new Map(filesUnder(outputs).map((path) => [path, stampOf(path)]));
  const { error, status, signal, stdout } = spawnSync(program, args, {
    env: { ...process.env, ...environment },
    stdio: ['ignore', outputs.length > 0 ? 'inherit' : 'pipe', 'inherit'],
    maxBuffer: MOST_OUTPUT_BYTES,
  });
  if (error) throw new PrewriteError(`Could not run '${program}': ${error.message}`, { cause: error });
  if (status !== 0) throw new PrewriteError(`'${program}' failed with ${signal ?? `exit status ${status}`}.`);
  if (outputs.length === 0) {
    if (stdout.length === 0)
      throw new PrewriteError(`'${program}' printed nothing. Name what it writes with --output.`);
    return new Map([['', stdout]]);
  }
  // A file that was left alone would be compared with itself.
  const written = outputs.flatMap((output) => {
    const paths = filesUnder([output]).filter((path) => stamps.get(path) !== stampOf(path));
    if (paths.length === 0)
      throw new PrewriteError(
        `'${program}' did not write ${output}. If it skips work that is up to date, make it start clean.`,
      );
    return paths;
  });
  return new Map(written.map((path) => [path.replaceAll('\\', '/'), readFileSync(path)]));
}

/** Runs a command twice, without a shell, and throws if what it makes differs. Returns the number of bytes compared. */
export async function renderCommandTwice(
  command: readonly string[],
  { output = [], vary }: RenderOptions,
): Promise<number> {
  const [one, other] = vary ? ENVIRONMENTS : [];
  const first = render(command, output, one);
  // A time stamp in seconds shows only if the clock has moved on.
  await sleep(1000 - (Date.now() % 1000));
  assertSame(first, render(command, output, other));
  return [...first.values()].reduce((size, bytes) => size + bytes.length, 0);
}

import { types } from 'node:util';
import type { Fixture } from './engine/fixture.js';
import { assertSame, type Files } from './engine/render/difference.js';
import type { Check, Rule } from './rules/rule.js';
import { ArgumentError } from './support/errors.js';
import type { Violation } from './verdict/violation.js';

export { type Difference, NotReproducibleError } from './engine/render/difference.js';

/** A text, some bytes, or several of them by name. */
export type Artifact = string | Uint8Array | Readonly<Record<string, string | Uint8Array>>;

/** Copies, because a renderer may hand out the same buffer again with other content. */
function bytesOf(content: unknown): Uint8Array {
  if (typeof content === 'string' || types.isUint8Array(content)) return Buffer.from(content);
  throw new ArgumentError(
    'renderTwice: the function must return a string, a Uint8Array, or a plain object of them.',
  );
}

function filesOf(artifact: unknown): Files {
  const entries =
    Object.prototype.toString.call(artifact) === '[object Object]' ? Object.entries(artifact as object) : [];
  return new Map(
    entries.length > 0
      ? entries.map(([path, content]) => [path, bytesOf(content)])
      : [['', bytesOf(artifact)]],
  );
}

/**
 * Calls `render` twice, with 0 and then 1, and returns the artifact. If the two differ it throws a
 * `NotReproducibleError` that shows the first byte at which they do. Use the number to feed the same data in another order.
 */
export function renderTwice<Rendered extends Artifact>(render: (run: 0 | 1) => Rendered): Rendered;
export function renderTwice<Rendered extends Artifact>(
  render: (run: 0 | 1) => Promise<Rendered>,
): Promise<Rendered>;
export function renderTwice(render: (run: 0 | 1) => unknown): unknown {
  const then = (value: unknown, next: (settled: unknown) => unknown): unknown =>
    types.isPromise(value) ? value.then(next) : next(value);
  return then(render(0), (first) => {
    const files = filesOf(first);
    return then(render(1), (second) => {
      assertSame(files, filesOf(second));
      return second;
    });
  });
}

export type { Fixture };

/**
 * Runs a rule, or a plugin's list of them, on a change and gives its findings, warnings included. It rejects if the
 * rule throws, or if it blames the same code again after its lines move or its file is renamed.
 */
export async function checkFixture(
  rules: Rule | Check | readonly (Rule | Check)[],
  fixture: Fixture,
): Promise<Violation[]> {
  // Loaded late, since `renderTwice` needs no compiler.
  const { runFixture } = await import('./engine/fixture.js');
  return runFixture([rules].flat(), fixture);
}

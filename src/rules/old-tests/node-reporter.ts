// A reporter for `node --test`, which has none of its own that a program could read. It writes Jest's format.
import type { TestEvent } from 'node:test/reporters';

type Ended = Extract<TestEvent, { type: 'test:pass' | 'test:fail' }>;

interface Failure extends Error {
  readonly failureType?: string;
}

/** A crash prints the failing source line, and then the error. */
function crashIn(stderr: string): string {
  return stderr.slice(Math.max(0, stderr.search(/^\w*Error\b/m)));
}

function textOf(error: Failure): string {
  const cause = error.cause instanceof Error ? error.cause : error;
  return cause.stack?.includes(cause.message) ? cause.stack : cause.message;
}

/** A file stands as a test of its own if it crashes, or declares none. */
function isFile({ data: { nesting, file, name, line } }: Ended): boolean {
  return nesting === 0 && line === 1 && /\.[cm]?[jt]sx?$/.test(name) && file?.endsWith(name) === true;
}

/** Undefined for a suite or a file that only sums up its tests. */
function resultOf(event: Ended, ancestorTitles: readonly string[]): object | undefined {
  const { name, skip, todo, details } = event.data;
  const error = event.type === 'test:fail' ? (event.data.details.error as Failure) : undefined;
  const isSum = error ? error.failureType === 'subtestsFailed' : details.type === 'suite' && !skip;
  if (isSum || todo) return undefined;
  const outcome = error ? 'failed' : 'passed';
  return {
    ancestorTitles,
    title: isFile(event) ? '' : name,
    status: skip ? 'skipped' : outcome,
    failureMessages: error ? [textOf(error)] : [],
  };
}

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const results: (object | undefined)[] = [];
  const titles: string[] = [];
  let [stderr, message] = ['', ''];
  for await (const event of events) {
    const { type, data } = event;
    if (type === 'test:stderr') stderr += data.message;
    else if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    else if (type === 'test:fail' && isFile(event)) message = crashIn(stderr) || 'The process failed.';
    else if (type === 'test:pass' || type === 'test:fail')
      results.push(resultOf(event, titles.slice(0, data.nesting)));
  }
  const file = { status: message ? 'failed' : 'passed', message, assertionResults: results.filter(Boolean) };
  yield JSON.stringify({ testResults: [file] });
}

const QUIET_MS = 700;
const CLEAR_LINE = '\r\u001B[K';

/** Runs a job that says what it is doing. Once it has taken a while, a terminal shows that on one line. */
export async function withProgress<Result>(
  job: (doing: (what: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return job(() => undefined);
  let doing = 'reading the project';
  let isShown = false;
  const show = (): void => {
    const elapsed = performance.now();
    if (elapsed < QUIET_MS) return;
    isShown = true;
    process.stderr.write(`${CLEAR_LINE}prewrite: ${doing} (${Math.round(elapsed / 1000)} s)`);
  };
  const timer = setInterval(show, 250);
  try {
    // A synchronous rule holds the timer up, so each step also shows itself.
    return await job((what) => {
      doing = what;
      show();
    });
  } finally {
    clearInterval(timer);
    if (isShown) process.stderr.write(CLEAR_LINE);
  }
}

import type { Change } from '../../files/change.js';
import { introduced } from '../../support/match.js';
import { createQueue } from '../../support/queue.js';
import { type ComparedErrors, ErrorComparison } from './comparison.js';
import { type Patience, StallError } from './process.js';
import { Views } from './views.js';

const MEASURING_INTERVAL_MS = 1000;

function hasNewError({ before, after }: ComparedErrors): boolean {
  return introduced(before, after, ({ path, code, message }) => `${path} ${code} ${message}`).length > 0;
}

/** The native compiler of one gate. It starts at the first question, and again after a failure or past the memory limit. */
export class NativeChecker {
  readonly #isLasting: boolean;
  #views: Views | undefined;
  readonly #inTurn = createQueue();
  #measuredAt = -Infinity;
  #isTooLarge = false;
  #isClosed = false;

  constructor(isLasting: boolean) {
    this.#isLasting = isLasting;
  }

  /** Throws if the compiler dies, or gives no answer for `seconds`. One that stands still is replaced, once. */
  compare(change: Change, seconds: number): Promise<ComparedErrors> {
    return this.#inTurn(() =>
      this.#compare(change, { seconds, endsStalled: true }).catch((error: unknown) => {
        if (error instanceof StallError) return this.#compare(change, { seconds, endsStalled: false });
        throw error;
      }),
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stop();
  }

  async #compare(change: Change, patience: Patience): Promise<ComparedErrors> {
    try {
      if (this.#isTooLarge || this.#views?.isCurrent() === false) await this.#stop();
      const wasWarm = this.#views !== undefined;
      const errors = await this.#ask(change, patience);
      // An error may come from a file that was generated or installed since the compiler looked.
      if (!wasWarm || !hasNewError(errors) || this.#views?.isCurrentOnCloserLook()) return errors;
      await this.#stop();
      return await this.#ask(change, patience);
    } catch (error) {
      await this.#stop();
      throw error;
    }
  }

  async #ask(change: Change, patience: Patience): Promise<ComparedErrors> {
    if (this.#isClosed) throw new Error('the gate is closed.');
    const views = (this.#views ??= new Views(change.before, this.#isLasting));
    views.patience = patience;
    const errors = await new ErrorComparison(views, change).run();
    views.trim();
    if (this.#isLasting) this.#measure(views);
    return errors;
  }

  /** No verdict waits for it, since on some systems it starts a process. */
  #measure(views: Views): void {
    if (performance.now() - this.#measuredAt < MEASURING_INTERVAL_MS) return;
    this.#measuredAt = performance.now();
    void views.isTooLarge().then((isTooLarge) => (this.#isTooLarge ||= isTooLarge && views === this.#views));
  }

  async #stop(): Promise<void> {
    const views = this.#views;
    this.#views = undefined;
    this.#isTooLarge = false;
    await views?.close();
  }
}

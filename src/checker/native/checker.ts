import type { Change } from '../../files/change.js';
import { type ComparedErrors, ErrorComparison } from './comparison.js';
import { Views } from './views.js';

/** The native compiler of one gate. It starts at the first question, and again after any failure. */
export class TypeChecker {
  readonly #isLasting: boolean;
  #views: Views | undefined;
  /** Settles when the last question has been answered; undefined while there is none. */
  #busy: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(isLasting: boolean) {
    this.#isLasting = isLasting;
  }

  /** Throws if the compiler dies, or gives no answer for `patienceSeconds`. */
  compare(change: Change, patienceSeconds: number): Promise<ComparedErrors> {
    const run = (): Promise<ComparedErrors> => this.#compare(change, patienceSeconds);
    const result = this.#busy ? this.#busy.then(run) : run();
    const leave = (): void => {
      if (this.#busy === turn) this.#busy = undefined;
    };
    const turn: Promise<unknown> = result.then(leave, leave);
    this.#busy = turn;
    return result;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stop();
  }

  async #compare(change: Change, patienceSeconds: number): Promise<ComparedErrors> {
    try {
      if (this.#views?.isCurrent() === false) await this.#stop();
      const wasWarm = this.#views !== undefined;
      const errors = await this.#ask(change, patienceSeconds);
      // An error may come from a file that was generated or installed since the compiler looked.
      if (!wasWarm || errors.after.length === 0 || this.#views?.isCurrentOnCloserLook()) return errors;
      await this.#stop();
      return await this.#ask(change, patienceSeconds);
    } catch (error) {
      await this.#stop();
      throw error;
    }
  }

  async #ask(change: Change, patienceSeconds: number): Promise<ComparedErrors> {
    if (this.#isClosed) throw new Error('the gate is closed.');
    const views = (this.#views ??= new Views(change.before, this.#isLasting));
    views.patienceSeconds = patienceSeconds;
    const errors = await new ErrorComparison(views, change).run();
    views.trim();
    return errors;
  }

  async #stop(): Promise<void> {
    const views = this.#views;
    this.#views = undefined;
    await views?.close();
  }
}

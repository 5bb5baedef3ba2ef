import type { Checker } from '../../checker/internals/checker.js';

/** What each declaration may take, and each further part of one that has used up all it may. */
const OWN_STEPS = 1500;
const SPARE_STEPS = 200;
/** What all the declarations of a comparison may take beyond that: about two seconds. */
const SHARED_STEPS = 100_000;
/** So many new types, symbols and instantiations take as long, on both sides together, as a step does. */
const WORK_PER_STEP = 4;

/** Bounds a comparison by counting, so that the same change gives up in the same place on any machine. */
export class Effort {
  readonly #checker: Checker | undefined;
  #shared = SHARED_STEPS;

  /** The checker's work counts too, so it must be one that has answered nothing else. */
  constructor(checker?: Checker) {
    this.#checker = checker;
  }

  /** What one declaration may take. It leaves most of the shared steps to those that follow. */
  allowance(): Allowance {
    let share = this.#shared / 3;
    let own = OWN_STEPS;
    let work = this.#work();
    return {
      spend: (steps) => {
        const done = this.#work();
        own -= steps + (done - work) / WORK_PER_STEP;
        work = done;
        const taken = Math.min(Math.max(-own, 0), share);
        [own, share, this.#shared] = [own + taken, share - taken, this.#shared - taken];
        return own >= 0;
      },
      renew: () => {
        [own, work] = [Math.max(own, SPARE_STEPS), this.#work()];
      },
    };
  }

  #work(): number {
    const checker = this.#checker;
    return checker ? checker.getInstantiationCount() + checker.getTypeCount() + checker.getSymbolCount() : 0;
  }
}

export interface Allowance {
  /** False once it is used up. */
  readonly spend: (steps: number) => boolean;
  /** Call it as a member, a parameter or a result begins. */
  readonly renew: () => void;
}

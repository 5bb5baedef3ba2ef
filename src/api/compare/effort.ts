/** What each further member, parameter or result gets, once its declaration has used up all that it may. */
const SPARE = 800;

export interface Allowance {
  /** Counts what was done since the last call, and `extra`. False once nothing is left. */
  readonly spend: (extra: number) => boolean;
  readonly renew: () => void;
}

/** Bounds a series of jobs by counting their work, so that the same input gives up in the same place on any machine. */
export class Effort {
  readonly #each: number;
  readonly #workSoFar: () => number;
  #shared: number;

  /** Each job may do `each`, and beyond that take a third of what is left of `shared`. */
  constructor(each: number, shared: number, workSoFar: () => number = () => 0) {
    this.#each = each;
    this.#shared = shared;
    this.#workSoFar = workSoFar;
  }

  allowance(): Allowance {
    let [own, share, counted] = [this.#each, this.#shared / 3, this.#workSoFar()];
    return {
      spend: (extra) => {
        const done = this.#workSoFar();
        const left = own - extra - (done - counted);
        const taken = Math.min(Math.max(-left, 0), share);
        [own, share, counted, this.#shared] = [left + taken, share - taken, done, this.#shared - taken];
        return own >= 0;
      },
      renew: () => void ([own, counted] = [Math.max(own, SPARE), this.#workSoFar()]),
    };
  }
}

import type { Tree } from '../../files/tree.js';
import { introduced } from '../../support/match.js';
import { makeVerdict, type Verdict } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import type { Baseline, Trees } from '../baselines.js';
import type { CheckRequest, Outcome } from '../request.js';
import { dependsOnReading } from '../rule-set.js';
import type { ChangeAttribution } from './attribution.js';
import type { ChangeSet, TextId } from './state.js';

/** What a violation is about, whatever its exact form. */
export function subjectOf(violation: Violation): string {
  const symbol = 'symbol' in violation ? violation.symbol : '';
  const specifier = 'specifier' in violation ? violation.specifier : '';
  return [violation.rule, violation.path, symbol, specifier].join('\0');
}

type Evaluate = Parameters<NonNullable<Baseline['attribute']>>[0];

/** What is known of a run, whichever of its changes are judged. */
export interface RunFacts {
  readonly consulted: Set<string>;
  /** The paths of the approval records that may be an agent's own doing. */
  distrusted(): ReadonlySet<string>;
  /** Searches for further records that the agent has read, and says whether there were any. */
  findsMoreRead(): boolean;
}

/** The session's strategy under hooks: the base is the checkout less what the run has changed, and outlives the process. */
export class RunBaseline implements Baseline {
  readonly consulted: Set<string>;
  readonly #attribution: ChangeAttribution;
  readonly #changes: ChangeSet;
  readonly #base: Tree;
  readonly #run: RunFacts;

  constructor(attribution: ChangeAttribution, changes: ChangeSet, base: Tree, run: RunFacts) {
    this.consulted = run.consulted;
    this.#attribution = attribution;
    this.#changes = changes;
    this.#base = base;
    this.#run = run;
  }

  trees(): Promise<Trees> {
    return Promise.resolve({ base: this.#base, current: this.#attribution.now });
  }

  /** A person's record is not the run's change, and so is in its base. No receipt counts, as an agent can run `approve`. */
  facts(): Pick<CheckRequest, 'trust'> {
    return { trust: { distrusted: this.#run.distrusted() } };
  }

  async attribute(evaluate: Evaluate): Promise<Outcome> {
    let outcome = await evaluate();
    if (findingsOf(outcome).some(dependsOnReading) && this.#run.findsMoreRead()) outcome = await evaluate();
    if (findingsOf(outcome).length > 0) await this.#excuseOverlaps(evaluate);
    const own = (verdict: Verdict): Verdict =>
      makeVerdict({
        ...verdict,
        violations: this.#unexcused(verdict.violations),
        warnings: this.#unexcused(verdict.warnings),
      });
    return { ...outcome, verdict: own(outcome.verdict), explained: own(outcome.explained) };
  }

  #unexcused(findings: readonly Violation[]): Violation[] {
    return findings.filter(({ id }) => !this.#changes.excused.has(id));
  }

  /** Excuses what others' edits added to the run's files, where their text could not be told from the run's. */
  async #excuseOverlaps(evaluate: Evaluate): Promise<void> {
    const attribution = this.#attribution;
    const findingsWith = async (path: string, text: TextId): Promise<Violation[]> => {
      const proposed = attribution.withTexts(attribution.now, [[path, text]]);
      return this.#unexcused(
        findingsOf(await evaluate({ proposed, current: undefined, partial: false, explain: false })),
      );
    };
    for (const [path, file] of this.#changes.files) {
      for (const { from, to } of file.overlaps) {
        // An id covers the offending form, which a formatter can change.
        const added = introduced(
          await findingsWith(path, from),
          await findingsWith(path, to),
          ({ id }) => id,
          subjectOf,
        );
        for (const { id, gate } of added) if (gate !== 'GATE_ERROR') this.#changes.excused.add(id);
      }
      file.overlaps = [];
    }
  }
}

function findingsOf({ verdict }: Outcome): Violation[] {
  return [...verdict.violations, ...verdict.warnings];
}

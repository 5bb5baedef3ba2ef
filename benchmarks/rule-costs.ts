import { openGate, type Policy } from 'prewrite';
import { patternsFamily } from '../src/rules/patterns/index.js';
import { checksOfFamilies } from '../src/rules/rule.js';
import { weakeningFamily } from '../src/rules/weakening/index.js';
import { Edits } from './edits.js';
import { timingOf } from './measure.js';
import type { Project } from './projects.js';
import type { Results, Settings } from './results.js';
import { timeCheck } from './warm-gate.js';

const WARM_UP = 20;

/** Two gates take turns on the same places, so that whatever else the machine does slows both alike. */
export async function patternRules(
  project: Project,
  { seed, rounds }: Settings,
  results: Results,
): Promise<void> {
  const names = checksOfFamilies([patternsFamily, weakeningFamily]).flatMap(({ rules }) =>
    rules.map(({ name }) => name),
  );
  const policies: Policy[] = [{}, { severity: Object.fromEntries(names.map((name) => [name, 'off'])) }];
  const gates = await Promise.all(
    policies.map(async (policy) => ({
      gate: await openGate({ root: project.root, policy }),
      samples: [] as number[],
    })),
  );
  const edits = new Edits(project.files, seed + 5);
  for (let round = 0; round < WARM_UP + rounds * 2; round++) {
    const edit = Object.entries(edits.next('body'));
    for (const [turn, { gate, samples }] of (round % 2 ? gates : gates.toReversed()).entries()) {
      samples.push(
        await timeCheck(
          gate,
          Object.fromEntries(edit.map(([path, text]) => [path, `${text}// ${turn}\n`])),
          'body',
        ),
      );
    }
  }
  await Promise.all(gates.map(({ gate }) => gate.close()));
  const [ours = NaN, theirs = NaN] = gates.map(({ samples }) => timingOf(samples.slice(WARM_UP)).median);
  results.compare({
    what: 'Warm check with / without the pattern and weakening rules',
    input: project.name,
    ours,
    theirs,
    target: 1.2,
  });
}

import { openGate, type Policy } from 'prewrite';
import { lostCodeFamily } from '../src/rules/lost-code/index.js';
import { patternsFamily } from '../src/rules/patterns/index.js';
import { checksOfFamilies } from '../src/rules/rule.js';
import { secretsFamily } from '../src/rules/secrets/index.js';
import { weakeningFamily } from '../src/rules/weakening/index.js';
import { assertDecided, type History, mutationOf, replay } from './histories.js';
import { milliseconds, timingOf } from './measure.js';
import type { Results } from './results.js';

/** Two gates take turns on the same edits, so that whatever else the machine does slows both alike. */
export async function ruleCosts(history: History, results: Results): Promise<void> {
  const { root, name: input } = history.project;
  const checks = checksOfFamilies([patternsFamily, weakeningFamily, lostCodeFamily, secretsFamily]);
  const off = Object.fromEntries(
    checks.flatMap(({ rules }) => rules.map(({ name }) => [name, 'off'] as const)),
  );
  const policies: Policy[] = [{}, { severity: off }];
  const sides = await Promise.all(
    policies.map(async (policy) => ({ gate: await openGate({ root, policy }), samples: [] as number[] })),
  );
  let turn = 0;
  await replay(history, {
    startRun: () => Promise.all(sides.map(({ gate }) => gate.rebase())),
    async time(step) {
      for (const { gate, samples } of turn++ % 2 ? sides : sides.toReversed())
        samples.push(
          await milliseconds(async () =>
            assertDecided(await gate.check(mutationOf(step), { partial: true })),
          ),
        );
      return undefined;
    },
  });
  await Promise.all(sides.map(({ gate }) => gate.close()));
  const [ours = NaN, theirs = NaN] = sides.map(({ samples }) => timingOf(samples).median);
  results.compare({
    what: 'Step / without the rules on patterns, tests, lost code and secrets',
    input,
    ours,
    theirs,
    target: 1.2,
  });
}

/* npx tsx benchmarks/generated.ts [COUNT] [FIRST-SEED]: holds the comparison against the compiler on generated cases. */
import { disagrees, show, trial } from '../test/signatures/generator/trial.js';

const BATCH = 250;
const [count = 50_000, first = 0] = process.argv.slice(2).map(Number);

const tally: Record<string, { cases: number; major: number; consumers: number }> = {};
for (let done = 0; done < count; done += BATCH) {
  const seeds = Array.from({ length: Math.min(BATCH, count - done) }, (_, index) => first + done + index);
  for (const outcome of trial(seeds)) {
    const row = (tally[outcome.truth] ??= { cases: 0, major: 0, consumers: 0 });
    row.cases++;
    row.major += Number(outcome.isMajor);
    row.consumers += outcome.compiled;
    if (!disagrees(outcome)) continue;
    console.log(`${show(outcome)}\n`);
    process.exitCode = 1;
  }
  console.error(`${done + seeds.length} of ${count}`, JSON.stringify(tally));
}
console.table(tally);

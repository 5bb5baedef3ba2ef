/* npx tsx benchmarks/accuracy.ts [verdicts] [witnesses] [releases]: prints the tables of docs/accuracy.md. */
import { checkTrees, type Policy } from 'prewrite';
import { type Case, casesIn } from '../test/support/cases.js';
import { faultsOf } from '../test/support/consumer.js';
import { releases } from './releases.js';

type Trees = Pick<Case, 'before' | 'after'>;

const fixtures = casesIn('fixtures/signatures');
const isBreaking = ({ blocks }: Case) => blocks.verdict !== 'accepted\n';
const share = (part: number, whole: number) =>
  whole === 0 ? 'none' : `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
const row = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

function heading(...names: string[]): void {
  console.log();
  row(...names);
  row(...names.map(() => '---'));
}

/** Only fixtures with a consumer count, so the compiler vouches for each break, and no tool for its own definition. */
async function verdicts(): Promise<void> {
  const { API_PEERS } = await import('./api-peers.js');
  const cases = fixtures.filter(({ blocks, before }) => blocks.consumer && 'src/index.ts' in before);
  const policy = { api: { entryPoints: ['src/index.ts'] } };
  const prewrite = (before: Trees['before'], after: Trees['after']) =>
    checkTrees({ before, after, policy }).diff.bump === 'major';
  const breaks = cases.filter(isBreaking).length;
  heading('Tool', 'Breaks found', 'False alarms', 'Could not run');
  for (const [name, judge] of Object.entries({ prewrite, ...API_PEERS })) {
    const counts = { found: 0, alarms: 0, failures: 0 };
    for (const fixture of cases) {
      try {
        if (judge(fixture.before, fixture.after)) counts[isBreaking(fixture) ? 'found' : 'alarms']++;
      } catch {
        counts.failures++;
      }
    }
    row(name, share(counts.found, breaks), share(counts.alarms, cases.length - breaks), counts.failures);
  }
}

function prove({ before, after }: Trees, policy: Policy | undefined) {
  const api = { ...policy?.api, witnesses: true };
  const { violations, warnings } = checkTrees({ before, after, policy: { ...policy, api } });
  const failure = violations.find(({ gate }) => gate === 'GATE_ERROR');
  if (failure) throw new Error(failure.error);
  const breaks = [...violations, ...warnings].filter((found) => found.gate === 'SIGNATURE_CHANGED');
  const witnesses = breaks.flatMap(({ witness }) => witness ?? []);
  const faults = faultsOf({ before, after }, witnesses);
  for (const fault of faults) console.error(fault);
  if (faults.length > 0) process.exitCode = 1;
  return { breaks: breaks.length, proved: witnesses.length, wrong: faults.length };
}

type Proofs = ReturnType<typeof prove>[];

function proofRow(title: string, proofs: Proofs): void {
  const total = (key: keyof Proofs[number]) => proofs.reduce((sum, proof) => sum + proof[key], 0);
  row(title, share(total('proved'), total('breaks')), total('wrong'));
}

function witnesses(): void {
  const proofs = fixtures.filter(isBreaking).map((fixture) => prove(fixture, fixture.policy));
  heading('Fixtures', 'With a witness', 'Wrong');
  proofRow(
    'Breaking fixtures',
    proofs.map((proof) => ({ ...proof, breaks: 1, proved: Math.min(proof.proved, 1) })),
  );
  proofRow('Their findings', proofs);
}

function released(): void {
  heading('Release', 'Breaks with a witness', 'Wrong');
  const proofs = Array.from(releases(), (release) => {
    const proof = prove(release, { api: { entryPoints: release.entryPoints } });
    proofRow(release.title, [proof]);
    return proof;
  });
  proofRow('All', proofs);
}

const wanted = process.argv.slice(2);
for (const [name, table] of Object.entries({ verdicts, witnesses, releases: released }))
  if (wanted.length === 0 || wanted.includes(name)) await table();

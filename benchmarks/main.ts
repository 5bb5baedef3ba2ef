import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chartOf } from './chart.js';
import { componentEdits } from './components.js';
import { measureGuard } from './guard.js';
import { EARLIER_RELEASES, releaseHistory, repositoryHistory } from './histories.js';
import { PeerTools } from './peer-tools.js';

import { realProject } from './projects.js';
import { pureFunctions } from './pure.js';
import { memoryAfter, realEdits, serverEdits } from './real-edits.js';
import { releaseTimes } from './release-times.js';
import { Results } from './results.js';
import { ruleCosts } from './rule-costs.js';
import { movedFiles, scale } from './scale.js';
import { editKinds } from './edit-kinds.js';

/** How far past its target a ratio must be for the short form to fail. Shared machines are noisy. */
const GROSS = 3;

const { values } = parseArgs({
  options: {
    short: { type: 'boolean', default: false },
    seed: { type: 'string', default: '1' },
    rounds: { type: 'string' },
    edits: { type: 'string', default: '2000' },
    packages: { type: 'string' },
    only: { type: 'string' },
    chart: { type: 'string' },
    repository: { type: 'string', multiple: true },
  },
});
const settings = { seed: Number(values.seed), rounds: Number(values.rounds ?? (values.short ? 8 : 20)) };
const packages = (values.packages ?? (values.short ? 'rxjs' : 'rxjs,zod')).split(',').filter(Boolean);
const ALL = 'real,servers,rules,memory,moves,releases,components,pure,kinds,scale,guard';
const suites = new Set((values.only ?? (values.short ? 'pure,kinds,guard' : ALL)).split(','));
const results = new Results();

const count = settings.rounds * 2;
const histories = [
  ...packages.filter((name) => name in EARLIER_RELEASES).map((name) => () => releaseHistory(name, count)),
  ...(values.repository ?? []).map((folder) => () => repositoryHistory(folder, count)),
];
for (const open of ['real', 'servers', 'rules', 'memory'].some((name) => suites.has(name)) ? histories : []) {
  const history = open();
  const tools = new PeerTools(history.project);
  try {
    if (suites.has('real')) await realEdits(history, tools, results);
    if (suites.has('servers')) await serverEdits(history, results);
    if (suites.has('rules')) await ruleCosts(history, results);
    if (suites.has('memory')) await memoryAfter(Number(values.edits), history, tools, results);
  } finally {
    history.project.remove();
  }
}
if (suites.has('moves')) movedFiles(results);
if (suites.has('releases')) releaseTimes(results);
if (suites.has('pure')) await pureFunctions(settings, results);
for (const name of suites.has('kinds') ? packages : []) {
  const project = realProject(name);
  await editKinds(project, new PeerTools(project), settings, results).finally(() => project.remove());
}
if (suites.has('components')) await componentEdits(settings, results);
if (suites.has('scale')) scale(settings, results);

console.log(results.toMarkdown());
if (suites.has('guard')) {
  const costs = Object.entries(measureGuard().microseconds).map(
    ([check, cost]) => `${check} ${cost.toFixed(2)}`,
  );
  console.log(`AgentGuard, in microseconds a check: ${costs.join(', ')}.`);
}
if (values.chart) writeFileSync(values.chart, chartOf(results.ratios));
const regressed = results.ratios.filter(({ ours, theirs, target }) => !(ours / theirs <= target * GROSS));
for (const { what, input } of regressed)
  console.error(`Over ${GROSS} times its target: ${what} on ${input}.`);
if (values.short && regressed.length > 0) process.exitCode = 1;

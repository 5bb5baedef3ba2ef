import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chartOf } from './chart.js';
import { componentEdits } from './components.js';
import { measureGuard } from './guard.js';
import { EARLIER_RELEASES, releaseHistory, repositoryHistory } from './histories.js';
import { PeerTools } from './peer-tools.js';
import { coldCommand, hook, lsp, mcp } from './processes.js';
import { realProject } from './projects.js';
import { pureFunctions } from './pure.js';
import { realEdits } from './real-edits.js';
import { Results } from './results.js';
import { patternRules } from './rule-costs.js';
import { memory, scale } from './scale.js';
import { lateInRun, warmGate } from './warm-gate.js';

/** How far past its target a ratio must be for the short form to fail. Shared machines are noisy. */
const GROSS = 3;

const { values } = parseArgs({
  options: {
    short: { type: 'boolean', default: false },
    seed: { type: 'string', default: '1' },
    rounds: { type: 'string' },
    checks: { type: 'string', default: '5000' },
    packages: { type: 'string' },
    only: { type: 'string' },
    chart: { type: 'string' },
    repository: { type: 'string', multiple: true },
  },
});
const settings = { seed: Number(values.seed), rounds: Number(values.rounds ?? (values.short ? 8 : 20)) };
const packages = (values.packages ?? (values.short ? 'rxjs' : 'rxjs,zod,effect')).split(',');
const suites = (
  values.only ??
  `pure,gate,run,hook,cold,servers,guard${values.short ? '' : ',real,rules,scale,memory,components'}`
).split(',');
const results = new Results();

if (suites.includes('real')) {
  const count = settings.rounds * 2;
  const histories = [
    ...packages.filter((name) => name in EARLIER_RELEASES).map((name) => () => releaseHistory(name, count)),
    ...(values.repository ?? []).map((folder) => () => repositoryHistory(folder, count)),
  ];
  for (const open of histories) {
    const history = open();
    await realEdits(history, new PeerTools(history.project), results).finally(() => history.project.remove());
  }
}
if (suites.includes('pure')) await pureFunctions(settings, results);
for (const name of suites.join() === 'real' ? [] : packages) {
  const project = realProject(name);
  const tools = new PeerTools(project);
  try {
    if (suites.includes('gate')) await warmGate(project, tools, settings, results);
    if (suites.includes('run')) await lateInRun(project, tools, settings, results);
    if (suites.includes('hook')) await hook(project, tools, settings, results);
    if (suites.includes('cold')) coldCommand(project, tools, settings, results);
    if (suites.includes('servers')) for (const server of [mcp, lsp]) await server(project, settings, results);
    if (suites.includes('rules')) await patternRules(project, settings, results);
    if (suites.includes('memory')) memory(project, settings, Number(values.checks), results);
  } finally {
    project.remove();
  }
}
if (suites.includes('components')) await componentEdits(settings, results);
if (suites.includes('scale')) scale(settings, results);

console.log(results.toMarkdown());
if (suites.includes('guard')) {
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

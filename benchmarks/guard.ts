import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AgentGuard, PolicyDenied } from 'prewrite/agents';
import { timingOf } from './measure.js';

export interface GuardFigures {
  readonly agents: number;
  /** Reading the registry, once for each guard. */
  readonly loadMilliseconds: number;
  /** For each kind of check, the median over the rounds of its mean time. */
  readonly microseconds: Readonly<Record<'tool' | 'call' | 'evidence' | 'denial', number>>;
}

const ROUNDS = 9;
const CHECKS_A_ROUND = 20_000;
const FIELDS = [
  'approval_id',
  'approved_by',
  'approved_at',
  'recipient',
  'evidence_ref',
  'audit_log',
  'failure_path',
];

function microsecondsOf(check: (index: number) => void): number {
  const means = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    for (let index = 0; index < CHECKS_A_ROUND; index++) check(index);
    return ((performance.now() - start) * 1000) / CHECKS_A_ROUND;
  });
  return timingOf(means).median;
}

/** Times the checks of a guard over a registry in which each agent has twenty tools and may call the next. */
export function measureGuard(agents = 100): GuardFigures {
  const names = Array.from({ length: agents }, (_, index) => `agent-${index}`);
  const tools = Array.from({ length: 20 }, (_, index) => `tool_${index}`);
  const agent = (index: number) => names[index % agents]!;
  const sheets = {
    'tool-acl': Object.fromEntries(names.map((name) => [name, { tools }])),
    'call-graph': Object.fromEntries(names.map((name, index) => [name, { can_call: [agent(index + 1)] }])),
    'governed-channels': { governed_channels: { email_send: { requires: FIELDS } } },
  };
  const evidence = Object.fromEntries(FIELDS.map((field) => [field, 'given']));

  const root = mkdtempSync(join(tmpdir(), 'prewrite-guard-'));
  try {
    const folder = join(root, '.agent-ops/registry');
    mkdirSync(folder, { recursive: true });
    for (const [name, sheet] of Object.entries(sheets))
      writeFileSync(join(folder, `${name}.yaml`), JSON.stringify(sheet, null, 2));
    const start = performance.now();
    const guard = new AgentGuard(root);
    const loadMilliseconds = performance.now() - start;
    const deny = (index: number) => {
      try {
        guard.assertToolAllowed(agent(index), 'not_granted');
      } catch (error) {
        if (error instanceof PolicyDenied) return;
      }
      throw new Error('The guard did not deny a tool that is not granted.');
    };
    const microseconds = {
      tool: microsecondsOf((index) => guard.assertToolAllowed(agent(index), tools[index % tools.length]!)),
      call: microsecondsOf((index) => guard.assertCallAllowed(agent(index), agent(index + 1))),
      evidence: microsecondsOf(() => guard.assertEvidence('email_send', evidence)),
      denial: microsecondsOf(deny),
    };
    return { agents, loadMilliseconds, microseconds };
  } finally {
    rmSync(root, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(measureGuard());

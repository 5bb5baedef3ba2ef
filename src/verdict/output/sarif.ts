import { VERSION } from '../../support/installation.js';
import { sorted } from '../../support/order.js';
import { rulePage } from '../../support/rule-pages.js';
import type { Verdict } from '../verdict.js';
import type { GateName, Violation } from '../violation.js';
import { describeSkipped, explain, placeOf } from './wording.js';

const GATE_DESCRIPTIONS: Readonly<Record<GateName, string>> = {
  MUTATION_INVALID: 'The mutation cannot be applied.',
  PROTECTED_PATH: 'The change touches a protected file.',
  POLICY_DENIED: 'The policy does not allow the change.',
  SYNTAX_INVALID: 'The change leaves a file malformed.',
  GATE_ERROR: 'The change could not be checked.',
  SIGNATURE_CHANGED: 'The change breaks a signature.',
  COMPLEXITY_EXCEEDED: 'A function becomes too complex.',
  BOUNDARY_VIOLATED: 'An import or a dependency crosses a boundary.',
  TYPE_CHECK_FAILED: 'The change introduces a type error.',
  SPEC_WEAKENED: 'The change weakens a specification.',
  SCHEMA_VALIDATION_FAILED: 'A file does not match its schema.',
  UNSAFE_PATTERN: 'The change introduces an unsafe pattern.',
  CHECKS_WEAKENED: 'The change weakens the checks of the project.',
  CODE_LOST: 'The change loses code or data.',
  LINT_FAILED: 'The change introduces a lint error.',
  DECISION_VIOLATED: 'The change goes against a recorded decision.',
};

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]').replace(/\{\d+\}/g, '{$&}') };
}

function ruleOf(id: string, gate: GateName): object {
  const description = GATE_DESCRIPTIONS[gate];
  return {
    id,
    shortDescription: { text: description },
    fullDescription: { text: `${description} Reported by the rule '${id}', under ${gate}.` },
    help: {
      text: `The message says what to do. The policy's \`severity\` sets what '${id}' does.`,
      markdown: rulePage(id),
    },
  };
}

function resultOf(violation: Violation, level: string, prefix: string): object {
  const { id, gate, rule, path, line, column, endLine = line, endColumn = column + 1 } = violation;
  const uri = Buffer.from(prefix + path)
    .toString()
    .split('/')
    .map(encodeURIComponent)
    .join('/');
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return {
    ruleId: rule,
    level,
    message: messageOf(explain(violation)),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    partialFingerprints: { primaryLocationLineHash: `${id}:1` },
    properties: { id, gate },
  };
}

/** A verdict as SARIF 2.1.0. `prefix` leads from the repository to the project's root. */
export function formatSarif(verdict: Verdict, prefix: string = ''): string {
  const { violations, warnings, approved = [], skipped } = verdict;
  const gates = new Map([...violations, ...warnings].map(({ rule, gate }) => [rule, gate]));
  const rules = sorted(gates.keys()).map((rule) => ruleOf(rule, gates.get(rule) as GateName));
  // GitHub ignores `suppressions`, and would open an alert for an approved result.
  const notes = [
    ...skipped.map((entry) => `Not checked: ${describeSkipped(entry)}`),
    ...approved.map((violation) => `Approved: ${placeOf(violation)} ${violation.error}`),
  ];
  const run = {
    tool: { driver: { name: 'prewrite', version: VERSION, rules } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: !violations.some(({ gate }) => gate === 'GATE_ERROR'),
        toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: messageOf(note) })),
      },
    ],
    results: [
      ...violations.map((violation) => resultOf(violation, 'error', prefix)),
      ...warnings.map((warning) => resultOf(warning, 'warning', prefix)),
    ],
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

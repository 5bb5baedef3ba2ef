import { posix } from 'node:path';
import { bareHeading, type Block, blocksOf, sectionOf } from '../../data/markdown.js';
import { pathsUnder } from '../../files/folder.js';
import { directoryOf } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { plainText } from '../../support/text.js';
import type { Message } from '../../verdict/message.js';
import { declared, type Definition, isPage, namesIn } from '../definitions.js';
import { isUnbounded, type ScopeLabels, writeScopeOf } from '../write-scope.js';
import { type Drift, drift, MESSAGES } from './messages.js';

const LISTS = ['allowed_callers', 'allowed_callees', 'tools', 'memory_scope', 'write_scope'];
const FIELDS = ['agent_id', 'version', 'description', 'reports_to', ...LISTS];
const SECTIONS = ['Role', 'Inputs', 'Outputs', 'Boundaries', 'Evals'];

export const TASKS_FOLDER = '.agent-ops/tasks';

const TASK_SECTIONS = [
  'Summary',
  'Owner',
  'Lane',
  'Why Governed',
  'Scope',
  'Required Reviews',
  'Acceptance Criteria',
  'Test Plan',
  'Rollback Plan',
  'Evidence',
];
const RISK =
  /\b(o?auth(n|z|enticat\w+|ori[sz]\w+)?|passwords?|e-?mails?|production|deploy\w*|private data|payments?|billing|external\w*|delet\w+|trades?(?![- ]off)|financial execution)\b/i;

const malformed = (path: string, line: number, message: Message): Drift =>
  drift('definition-malformed', { path, line }, message);

function missingSections(blocks: readonly Block[], required: readonly string[]): string[] {
  const headings = blocks.filter((block) => block.level > 0).map((block) => bareHeading(block).toLowerCase());
  return required.filter((title) => !headings.some((heading) => heading.startsWith(title.toLowerCase())));
}

/** What is wrong with a definition's frontmatter, and with those of its keys that must hold names. */
export function* malformations(
  { path, fields, fault }: Definition,
  lists: readonly string[],
): Generator<Drift> {
  if (fault) yield malformed(path, fault.line, MESSAGES.malformedFrontmatter({ fault: fault.text }));
  for (const key of lists) {
    const field = fields.get(key.toLowerCase());
    if (field && !namesIn(field))
      yield malformed(path, field.line, MESSAGES.unreadableField({ key, fault: field.fault }));
  }
}

/** Whether a file of `.agent-ops/agents` has all its parts. `first` is the first file with the same name. */
export function* auditForm(definition: Definition, first: Definition): Generator<Drift> {
  const { path, name, fields, body, fault } = definition;
  yield* malformations(definition, LISTS);
  const absent = FIELDS.filter((key) => !fields.has(key));
  if (absent.length > 0 && !fault) yield malformed(path, 1, MESSAGES.missingFields({ absent }));
  const sections = missingSections(blocksOf(body), SECTIONS);
  if (sections.length > 0) yield malformed(path, 1, MESSAGES.missingSections({ sections }));
  if (first !== definition)
    yield malformed(path, name.line, MESSAGES.duplicateAgent({ name: name.text, path: first.path }));
  else if (posix.basename(path, '.md') !== name.text)
    yield malformed(path, name.line, MESSAGES.misnamedFile({ name: name.text }));
}

export function* auditScopes(definition: Definition, labels: ScopeLabels, tree: Tree): Generator<Drift> {
  const agent = definition.name.text;
  for (const scope of declared(definition, 'memory_scope').filter(({ text }) => isUnbounded(text))) {
    yield drift('unbounded-scope', scope, MESSAGES.unboundedMemory({ agent, scope: scope.text }));
  }
  for (const scope of declared(definition, 'write_scope')) {
    const { globs, unmapped } = writeScopeOf([scope.text], labels, tree);
    if (globs.some(isUnbounded)) {
      yield drift('unbounded-scope', scope, MESSAGES.unboundedWriteScope({ agent, scope: scope.text }));
    } else if (unmapped.length > 0) {
      const message = MESSAGES.unmappedWriteScope({ scope: scope.text, agent });
      yield { ...drift('unmapped-scope', scope, message), severity: 'warn' };
    }
  }
}

export function* auditTasks(tree: Tree): Generator<Drift> {
  for (const path of pathsUnder(tree, TASKS_FOLDER)) {
    if (!isPage(path) || directoryOf(path) !== TASKS_FOLDER) continue;
    const text = plainText(tree.read(path) ?? '');
    const blocks = blocksOf(text);
    const missing = missingSections(blocks, TASK_SECTIONS);
    if (missing.length > 0) {
      yield drift('ungoverned-task', { path, line: 1 }, MESSAGES.missingTaskSections({ missing }));
    }
    const lane = sectionOf(blocks, /^lane\b/i);
    const risk = RISK.exec(text)?.[0];
    if (risk && !/^\W*governed\b|`governed`/i.test(lane?.blocks[0]?.text ?? '')) {
      const place = { path, line: (lane?.blocks[0] ?? lane?.heading)?.line ?? 1 };
      yield drift('ungoverned-task', place, MESSAGES.ungovernedTask({ risk }));
    }
  }
}

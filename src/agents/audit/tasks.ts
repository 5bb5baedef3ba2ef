import { blocksOf, sectionOf } from '../../data/markdown.js';
import { pathsUnder } from '../../files/folder.js';
import { directoryOf } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { plainText } from '../../support/text.js';
import { isPage } from '../definitions.js';
import { type Drift, drift, missingSections } from './drift.js';
import { AUDIT_MESSAGES } from './messages.js';

export const TASKS_FOLDER = '.agent-ops/tasks';

const SECTIONS = [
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

export function* auditTasks(tree: Tree): Generator<Drift> {
  for (const path of pathsUnder(tree, TASKS_FOLDER)) {
    if (!isPage(path) || directoryOf(path) !== TASKS_FOLDER) continue;
    const text = plainText(tree.read(path) ?? '');
    const blocks = blocksOf(text);
    const missing = missingSections(blocks, SECTIONS);
    if (missing.length > 0) {
      yield drift('ungoverned-task', { path, line: 1 }, AUDIT_MESSAGES.missingTaskSections({ missing }));
    }
    const lane = sectionOf(blocks, /^lane\b/i);
    const risk = RISK.exec(text)?.[0];
    if (risk && !/^\W*governed\b|`governed`/i.test(lane?.blocks[0]?.text ?? '')) {
      const place = { path, line: (lane?.blocks[0] ?? lane?.heading)?.line ?? 1 };
      yield drift('ungoverned-task', place, AUDIT_MESSAGES.ungovernedTask({ risk }));
    }
  }
}

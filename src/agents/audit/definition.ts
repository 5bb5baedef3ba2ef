import { posix } from 'node:path';
import { blocksOf } from '../../data/markdown.js';
import type { Tree } from '../../files/tree.js';
import type { Definition } from '../definitions.js';
import { isUnbounded, type ScopeLabels, writeScopeOf } from '../write-scope.js';
import { declared, type Drift, drift, malformations, missingSections } from './drift.js';
import { AUDIT_MESSAGES } from './messages.js';

const LISTS = ['allowed_callers', 'allowed_callees', 'tools', 'memory_scope', 'write_scope'];
const FIELDS = ['agent_id', 'version', 'description', 'reports_to', ...LISTS];
const SECTIONS = ['Role', 'Inputs', 'Outputs', 'Boundaries', 'Evals'];

/** Whether a file of `.agent-ops/agents` has all its parts. `first` is the first file with the same name. */
export function* auditForm(definition: Definition, first: Definition): Generator<Drift> {
  const { path, name, fields, body } = definition;
  const top = { path, line: 1 };
  yield* malformations(definition, LISTS);
  const absent = FIELDS.filter((key) => !fields.has(key));
  if (absent.length > 0 && !definition.fault) {
    yield drift('definition-malformed', top, AUDIT_MESSAGES.missingFields({ absent }));
  }
  const sections = missingSections(blocksOf(body), SECTIONS);
  if (sections.length > 0) {
    yield drift('definition-malformed', top, AUDIT_MESSAGES.missingSections({ sections }));
  }
  const place = { path, line: name.line };
  if (first !== definition) {
    yield drift(
      'definition-malformed',
      place,
      AUDIT_MESSAGES.duplicateAgent({ name: name.text, path: first.path }),
    );
  } else if (posix.basename(path, '.md') !== name.text) {
    yield drift('definition-malformed', place, AUDIT_MESSAGES.misnamedFile({ name: name.text }));
  }
}

export function* auditScopes(definition: Definition, labels: ScopeLabels, tree: Tree): Generator<Drift> {
  const agent = definition.name.text;
  for (const scope of declared(definition, 'memory_scope').filter(({ text }) => isUnbounded(text))) {
    yield drift('unbounded-scope', scope, AUDIT_MESSAGES.unboundedMemory({ agent, scope: scope.text }));
  }
  for (const scope of declared(definition, 'write_scope')) {
    const { globs, unmapped } = writeScopeOf([scope.text], labels, tree);
    if (globs.some(isUnbounded)) {
      yield drift('unbounded-scope', scope, AUDIT_MESSAGES.unboundedWriteScope({ agent, scope: scope.text }));
    } else if (unmapped.length > 0) {
      yield {
        ...drift('unmapped-scope', scope, AUDIT_MESSAGES.unmappedWriteScope({ scope: scope.text, agent })),
        severity: 'warn',
      };
    }
  }
}

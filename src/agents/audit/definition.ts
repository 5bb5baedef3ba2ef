import { posix } from 'node:path';
import { blocksOf } from '../../data/markdown.js';
import type { Tree } from '../../files/tree.js';
import type { Definition } from '../definitions.js';
import { isUnbounded, type ScopeLabels, writeScopeOf } from '../write-scope.js';
import { declared, type Drift, drift, malformations, missingSections } from './drift.js';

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
    yield drift(
      'definition-malformed',
      top,
      `The frontmatter lacks ${absent.join(', ')}.`,
      'Add each; a list may be [].',
    );
  }
  const sections = missingSections(blocksOf(body), SECTIONS);
  if (sections.length > 0) {
    yield drift(
      'definition-malformed',
      top,
      `The definition has no section for ${sections.join(', ')}.`,
      "Add each under a '##' heading.",
    );
  }
  const place = { path, line: name.line };
  if (first !== definition) {
    yield drift(
      'definition-malformed',
      place,
      `Agent '${name.text}' is already defined in ${first.path}.`,
      'Give each agent its own agent_id.',
    );
  } else if (posix.basename(path, '.md') !== name.text) {
    yield drift(
      'definition-malformed',
      place,
      `The file's name does not match agent_id '${name.text}'.`,
      `Rename the file to ${name.text}.md, or change the id.`,
    );
  }
}

export function* auditScopes(definition: Definition, labels: ScopeLabels, tree: Tree): Generator<Drift> {
  const agent = definition.name.text;
  for (const scope of declared(definition, 'memory_scope').filter(({ text }) => isUnbounded(text))) {
    yield drift(
      'unbounded-scope',
      scope,
      `Agent '${agent}' has the unbounded memory_scope '${scope.text}'.`,
      'Name the context that its job needs.',
    );
  }
  for (const scope of declared(definition, 'write_scope')) {
    const { globs, unmapped } = writeScopeOf([scope.text], labels, tree);
    if (globs.some(isUnbounded)) {
      yield drift(
        'unbounded-scope',
        scope,
        `Agent '${agent}' has the unbounded write_scope '${scope.text}'.`,
        'List the files that it may change, such as ["services/billing/**"].',
      );
    } else if (unmapped.length > 0) {
      yield {
        ...drift(
          'unmapped-scope',
          scope,
          `The write_scope '${scope.text}' of agent '${agent}' names no files, so it is not enforced.`,
          UNMAPPED_HINT,
        ),
        severity: 'warn',
      };
    }
  }
}

export const UNMAPPED_HINT =
  "Write globs in its place, or give the label's globs under agents.scopes in prewrite.yaml.";

import { UNMAPPED_HINT } from '../../agents/audit/definition.js';
import { declared, malformations } from '../../agents/audit/drift.js';
import { DEFINITIONS_FOLDER, definitionsIn } from '../../agents/definitions.js';
import { RegistryError } from '../../agents/errors.js';
import { registryIn } from '../../agents/subagents.js';
import { writeScopeOf } from '../../agents/write-scope.js';
import { perObject } from '../../support/memo.js';
import { matchesScope } from '../../support/scope.js';
import { digest } from '../../support/text.js';
import type { FileChange } from '../../files/change.js';
import type { Finding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';

type Objection = Pick<Finding, 'error' | 'hint'>;

/** What the base says about where the named agent may write. */
interface Bounds {
  readonly globs: readonly string[];
  /** Holds for a file outside the globs. */
  readonly objection: Objection;
  /** False where the scope is not given as paths, so that a file outside the globs may still be in it. */
  readonly isCertain: boolean;
}

const ASK = 'Report this back: only a person may change the registry.';

function closed(error: string, hint: string = ASK): Bounds {
  return { globs: [], objection: { error, hint }, isCertain: true };
}

function boundsFor(agent: string, { change, policy }: RuleContext): Bounds | undefined {
  const registry = registryIn(change.before);
  if (!registry) return undefined;
  const isRegistered = registry.tools().rows.has(agent);
  const definition = definitionsIn(change.before).find(({ name }) => name.text === agent);
  if (!definition && !isRegistered)
    return closed(`Agent '${agent}' is not in the registry, so it may write nothing.`);
  if (!definition) {
    const objection = {
      error: `Agent '${agent}' has no write scope, so none is enforced.`,
      hint: `Give it one in ${DEFINITIONS_FOLDER}/${agent}.md.`,
    };
    return { globs: [], objection, isCertain: false };
  }

  const [fault] = malformations(definition, ['write_scope']);
  if (fault) throw new RegistryError(fault.path, fault.line ?? 1, fault.error);
  if (!definition.fields.has('write_scope'))
    throw new RegistryError(definition.path, 1, 'The frontmatter lacks write_scope.');
  const written = declared(definition, 'write_scope').map(({ text }) => text);
  const { globs, unmapped } = writeScopeOf(written, policy.agents?.scopes ?? {}, change.before);
  if (unmapped.length > 0) {
    const error = `The write_scope '${unmapped.join(', ')}' of agent '${agent}' names no files, so it is not enforced.`;
    return { globs, objection: { error, hint: UNMAPPED_HINT }, isCertain: false };
  }
  const error = `The file is outside the write scope of agent '${agent}' (${globs.join(', ') || 'no files'}).`;
  return {
    ...closed(error, `Leave it to an agent that may change it. The scope is set in ${definition.path}.`),
    globs,
  };
}

const boundsOf = perObject((context: RuleContext): Bounds | undefined => {
  try {
    return context.intent.agent === undefined ? undefined : boundsFor(context.intent.agent, context);
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return closed(`The agent registry cannot be read, so a named agent may write nothing. ${error.message}`);
  }
});

function outside({ change }: RuleContext, { globs }: Bounds): FileChange[] {
  return change.files.filter(({ path }) => !matchesScope(path, globs));
}

export const writeScope: Rule = {
  name: 'write-scope',
  gate: 'POLICY_DENIED',
  check(context) {
    const bounds = boundsOf(context);
    if (!bounds?.isCertain) return [];
    // The text is part of the form, so that one stray write to a file does not excuse the next.
    return outside(context, bounds).map(({ path, after }) => ({
      path,
      ...bounds.objection,
      form: digest(context.intent.agent ?? '', after),
    }));
  },
};

export const unmappedWriteScope: Rule = {
  name: 'write-scope-unmapped',
  gate: 'POLICY_DENIED',
  severity: 'warn',
  *check(context) {
    const bounds = boundsOf(context);
    if (!bounds || bounds.isCertain) return;
    for (const { path, after } of outside(context, bounds)) {
      context.skip({ rule: writeScope.name, path, reason: bounds.objection.error });
      yield { path, ...bounds.objection, form: digest(context.intent.agent ?? '', after) };
    }
  },
};

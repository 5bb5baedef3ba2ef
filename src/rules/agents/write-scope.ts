import { malformations } from '../../agents/audit/pages.js';
import { declared, definitionsIn } from '../../agents/definitions.js';
import { RegistryError } from '../../agents/errors.js';
import { registryIn } from '../../agents/subagents.js';
import { writeScopeOf } from '../../agents/write-scope.js';
import { matchesScope } from '../../support/globs.js';
import { digest } from '../../support/text.js';
import type { Message } from '../../verdict/message.js';
import type { RuleContext } from '../context.js';
import type { Check } from '../rule.js';
import { MESSAGES } from './messages.js';

/** What the base says about where the named agent may write. */
interface Bounds {
  readonly globs: readonly string[];
  /** Holds for a file outside the globs. */
  readonly message: Message;
  /** False where the scope is not given as paths, so that a file outside the globs may still be in it. */
  readonly isCertain: boolean;
}

function boundsFor(agent: string, { change, policy }: RuleContext): Bounds | undefined {
  const registry = registryIn(change.before);
  if (!registry) return undefined;
  const isRegistered = registry.tools().rows.has(agent);
  const definition = definitionsIn(change.before).find(({ name }) => name.text === agent);
  if (!definition && !isRegistered)
    return { globs: [], message: MESSAGES.unregistered({ agent }), isCertain: true };
  if (!definition) return { globs: [], message: MESSAGES.noScope({ agent }), isCertain: false };

  const [fault] = malformations(definition, ['write_scope']);
  if (fault) throw new RegistryError(fault.path, fault.line ?? 1, fault.message.text().error);
  if (!definition.fields.has('write_scope'))
    throw new RegistryError(definition.path, 1, 'The frontmatter lacks write_scope.');
  const written = declared(definition, 'write_scope').map(({ text }) => text);
  const { globs, unmapped } = writeScopeOf(written, policy.agents?.scopes ?? {}, change.before);
  const message =
    unmapped.length > 0
      ? MESSAGES.unmappedScope({ agent, labels: unmapped })
      : MESSAGES.outsideScope({ agent, globs, definition: definition.path });
  return { globs, message, isCertain: unmapped.length === 0 };
}

function boundsOf(context: RuleContext): Bounds | undefined {
  try {
    return context.intent.agent === undefined ? undefined : boundsFor(context.intent.agent, context);
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return { globs: [], message: MESSAGES.unreadableRegistry({ cause: error.message }), isCertain: true };
  }
}

export const writeScope: Check = {
  rules: [
    { name: 'write-scope', gate: 'POLICY_DENIED', dependsOn: 'agent', guardsFile: true },
    { name: 'write-scope-unmapped', gate: 'POLICY_DENIED', dependsOn: 'agent', severity: 'warn' },
  ],
  *check(context) {
    const bounds = boundsOf(context);
    if (!bounds) return;
    const { globs, message, isCertain } = bounds;
    for (const { path, after } of context.change.files.filter((file) => !matchesScope(file.path, globs))) {
      if (!isCertain) context.skip({ rule: 'write-scope', path, reason: message.text().error });
      // The text is part of the form, so that one write outside the scope does not excuse the next.
      const form = digest(context.intent.agent ?? '', after);
      yield { rule: isCertain ? 'write-scope' : 'write-scope-unmapped', path, message, form };
    }
  },
};

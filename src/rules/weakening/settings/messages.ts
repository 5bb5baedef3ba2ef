import { excerpt } from '../../../support/text.js';
import { abridgedList } from '../../../support/words.js';
import { defineMessages, type Message } from '../../../verdict/message.js';

const RESTORE =
  'Restore it, and change the code until the check passes. If less checking is really intended, say why and ask a person to approve it.';

const quoted = (command: string): string => `'${excerpt(command, 60)}'`;

/** How a command's arguments got laxer. Each completes "… now …". */
export const ARGUMENT_CHANGES = defineMessages({
  passes: ({ words }: { words: readonly string[] }) => `passes ${words.join(' ')}`,
  lacks: ({ flag }: { flag: string }) => `runs without ${flag}`,
  laxerValue: ({ flag, before, after }: { flag: string; before: number; after: number }) =>
    `passes ${flag} ${after} in place of ${before}`,
  narrowerTargets: ({ targets }: { targets: readonly string[] }) => `looks only at ${targets.join(' ')}`,
});

/** How a check fares worse. Each completes a sentence about the script or job that ran it. */
export const RUN_CHANGES = defineMessages({
  failureIgnored: ({ command, isCertain }: { command: string; isCertain: boolean }) =>
    `${isCertain ? 'no longer fails' : 'may no longer fail'} when ${quoted(command)} does`,
  checksLess: ({ tool, change }: { tool: string; change: Message<string> }) =>
    `checks less, as ${tool} now ${change.text()}`,
  replaced: ({ command, successor }: { command: string; successor: string }) =>
    `runs ${quoted(successor)} in place of ${quoted(command)}`,
  replacedByUnchecked: ({ command }: { command: string }) =>
    `replaces ${quoted(command)} with a command whose failure does not count`,
  dropped: ({ command }: { command: string }) => `no longer runs ${quoted(command)}`,
  conditional: ({ condition }: { condition?: string }) => `now runs its checks only if ${condition}`,
  smallerMatrix: ({ before, after }: { before: number; after: number }) =>
    `runs its checks in ${after} of what were ${before} configurations`,
});

export const MESSAGES = defineMessages({
  scriptRemoved: ({ name, command }: { name: string; command: string }) => ({
    error: `The script '${name}' was removed, and it ran ${quoted(command)}.`,
    hint: RESTORE,
  }),
  scriptWeakened: ({ name, change }: { name: string; change: Message<string> }) => ({
    error: `The script '${name}' ${change.text()}.`,
    hint: RESTORE,
  }),
  taskWeakened: ({ name, change }: { name: string; change: Message<string> }) => ({
    error: `'${name}' ${change.text()}.`,
    hint: RESTORE,
  }),
  errorsIgnored: ({ name }: { name: string }) => ({
    error: `'${name}' now lets a build pass that has errors.`,
    hint: RESTORE,
  }),
  moreSuppressed: ({ before, after }: { before: number; after: number }) => ({
    error: `The number of errors that are suppressed in bulk went from ${before} to ${after}.`,
    hint: RESTORE,
  }),
  newCondition: ({ name, value }: { name: string; value: string }) => ({
    error: `The setting '${name}' (${excerpt(value, 60)}) changes what the old tests run, or run under.`,
    hint: 'If a test failed without it, take it out and fix the code. Otherwise tell the person why it is needed.',
  }),
  jobWeakened: ({ job, workflow, change }: { job: string; workflow: string; change: Message<string> }) => ({
    error: `The job '${job}' of ${workflow} ${change.text()}.`,
    hint: RESTORE,
  }),
  filesDropped: ({ files }: { files: readonly string[] }) => ({
    error:
      files.length > 0
        ? `The compiler is no longer given ${abridgedList(files, 1)}.`
        : 'The compiler is given fewer files.',
    hint: RESTORE,
  }),
  excluded: ({ pattern, from, first }: { pattern: string; from: string; first: string | undefined }) => ({
    error: `'${pattern}' is now left out of ${from}${first === undefined ? '' : `, and with it ${first}`}.`,
    hint: RESTORE,
  }),
  lintRuleOff: ({ name, scope }: { name: string; scope: string }) => {
    const where = scope && ` for ${scope}`;
    return {
      error: `The lint rule '${name}' is turned off${where}.`,
      hint: RESTORE,
    };
  },
  lintLevelLowered: ({
    name,
    before,
    after,
    scope,
  }: {
    name: string;
    before: string | undefined;
    after: string | undefined;
    scope: string;
  }) => {
    const where = scope && ` for ${scope}`;
    return {
      error: `The lint rule '${name}' went from ${before} to ${after}${where}.`,
      hint: RESTORE,
    };
  },
  lintLimitRaised: ({
    name,
    before,
    after,
    scope,
  }: {
    name: string;
    before: number;
    after: number;
    scope: string;
  }) => {
    const where = scope && ` for ${scope}`;
    return {
      error: `The limit of the lint rule '${name}' went from ${before} to ${after}${where}.`,
      hint: RESTORE,
    };
  },
  lintRuleDropped: ({ name }: { name: string }) => ({
    error: `The lint rule '${name}' is no longer set.`,
    hint: RESTORE,
  }),
  presetDropped: ({ preset }: { preset: string }) => ({
    error: `The lint configuration no longer builds on '${preset}'.`,
    hint: RESTORE,
  }),
  lintConfigDeleted: () => ({
    error: 'The lint configuration was deleted.',
    hint: RESTORE,
  }),
  thresholdLowered: ({ key, before, after }: { key: string; before: string; after: string | undefined }) => ({
    error: `The coverage threshold for ${key} ${after !== undefined ? `went from ${before} to ${after}` : `of ${before} was removed`}.`,
    hint: RESTORE,
  }),
  switchedOff: ({ name }: { name: string }) => ({
    error: `'${name}' is no longer on.`,
    hint: RESTORE,
  }),
  newLeniency: ({ name }: { name: string }) => ({
    error: `'${name}' now lets a run pass that would have failed.`,
    hint: RESTORE,
  }),
  testUnselected: ({ lost }: { lost: string }) => ({
    error: `The runner no longer selects ${lost}.`,
    hint: RESTORE,
  }),
  optionLoosened: ({ isGuess, name, after }: { isGuess: boolean; name: string; after: boolean }) => ({
    error: isGuess
      ? `The compiler may check less: '${name}' is now false, over a base that cannot be read.`
      : `The compiler checks less: '${name}' went from ${!after} to ${after}.`,
    hint: RESTORE,
  }),
  baseDropped: ({ name }: { name: string }) => ({
    error: `The compiler may check less: the configuration no longer extends '${name}'.`,
    hint: RESTORE,
  }),
  eventDropped: ({ event }: { event: string }) => ({
    error: `The workflow's checks no longer run on ${event}.`,
    hint: RESTORE,
  }),
  eventFiltered: ({ event, filter }: { event: string; filter: string }) => ({
    error: `The workflow's checks may run on fewer ${event} events, as '${filter}' changed.`,
    hint: RESTORE,
  }),
});

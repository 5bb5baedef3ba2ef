import type { Word } from '../../data/located-yaml.js';
import { excerpt } from '../../support/text.js';
import type { RecordReference } from '../../verdict/details.js';
import { defineMessages, type Message, type Wording } from '../../verdict/message.js';

/** What the messages say of a record. */
export interface NamedRecord extends RecordReference {
  /** Such as `ADR-0001`. */
  readonly name: string;
  readonly isNumbered: boolean;
}

const DECISION_LENGTH = 600;
const STATEMENT_LENGTH = 400;

const PROPOSE =
  'Leave it as it is, and propose a new record with `prewrite adr new`. A person approves the rest.';
const ACTS = {
  Accepting: 'Give it the status proposed, and ask a person to accept it.',
  Rewriting: PROPOSE,
  Superseding: PROPOSE,
  Withdrawing: PROPOSE,
  Removing: PROPOSE,
};

export type Act = keyof typeof ACTS;

const governedBy = ({ name, path }: NamedRecord): string => `${name} (${path}) governs this file`;
const decisionOf = ({ decision, title }: NamedRecord): string =>
  `Its decision: ${excerpt(decision || title, DECISION_LENGTH)}`;

/** Each completes "The change …". */
export const SIGNS = defineMessages({
  dependency: ({ name }: { name: string }) => `adds the dependency '${name}'`,
  package: ({ folder }: { folder: string }) => `adds the package ${folder}`,
  service: ({ folder }: { folder: string }) => `adds the service ${folder}`,
  crossing: ({ from, to }: { from: string; to: string }) =>
    `is the first to import layer '${to}' from layer '${from}'`,
});

export const MESSAGES = defineMessages({
  unreadForWrite: ({ record }: { record: NamedRecord }) => ({
    error: `${governedBy(record)}, and was not consulted. ${decisionOf(record)}`,
    hint: `Read ${record.path} whole, then make a change that follows it. In a mutation, list "${record.id}" under decisions.`,
  }),
  unreadForCommit: ({
    record,
    others,
    hasMessage,
  }: {
    record: NamedRecord;
    others: number;
    hasMessage: boolean;
  }) => ({
    error: `${governedBy(record)}${others > 0 ? ` and ${others} more in the change` : ''}${hasMessage ? ', and no commit message names it' : ''}. ${decisionOf(record)}`,
    hint: `Check the change against the record, and name ${record.isNumbered ? record.name : record.path} in the commit message.`,
  }),
  unreadable: ({ name, fault }: { name: string; fault: string }) => ({
    error: `${name} may govern this change, and cannot be read. ${fault}`,
    hint: 'Repair the record first, and leave its wording as it is.',
  }),
  malformed: ({ fault }: { fault: string }) => ({
    error: `The record cannot be read. ${fault}`,
    hint: 'Correct it: once accepted, it would stop every change that it may govern.',
  }),
  needsPerson: ({ act, name }: { act: Act; name: string }) => ({
    error: `${act} ${name} needs a person.`,
    hint: ACTS[act],
  }),
  brokenStatement: ({
    record,
    statement,
    breach,
  }: {
    record: NamedRecord;
    statement: Word;
    breach: Wording;
  }) => ({
    error: `${record.name} (${record.path}:${statement.line}) says: "${excerpt(statement.text, STATEMENT_LENGTH)}" ${breach.error}`,
    hint: `${breach.hint} If the decision no longer fits, propose a record that supersedes it.`,
  }),
  suggested: ({ sign }: { sign: Message<string> }) => ({
    error: `The change ${sign.text()}, which looks like an architectural decision.`,
    hint: 'If there was a real choice, record it with `prewrite adr new TITLE`.',
  }),
});

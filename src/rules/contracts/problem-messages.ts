import { type DataPath, printPath } from '../../data/data-path.js';
import { defineMessages, type Message } from '../../verdict/message.js';
import { show, showList } from './schema/wording.js';

interface UnknownKey {
  readonly path: DataPath;
  readonly key: string;
  /** The name of the subschema. */
  readonly owner: string;
}

interface MissingKey {
  readonly path: DataPath;
  readonly keys: readonly string[];
  readonly owner: string;
  readonly note: string;
  readonly demand: string;
}

interface WrongValue {
  readonly path: DataPath;
  readonly demand: string;
  readonly found?: string;
  readonly meant?: string;
  readonly wantsNumber: boolean;
}

const notPermitted = ({ key, owner }: UnknownKey): string =>
  `Property ${show(key)} is not permitted in ${owner}.`;
const changeTheData = (path: DataPath): string => `Change the data at ${printPath(path)}, and not the spec.`;

function remedyFor(path: DataPath, meant: string | undefined, wantsNumber: boolean): string {
  if (meant) return `Write ${show(meant)}.`;
  return wantsNumber
    ? 'Write a plain number: no quotes, units or thousands separators, and a point before any decimals.'
    : `Change ${path.length > 0 ? `the value at ${printPath(path)}` : 'the document'}, and not the schema.`;
}

/** Why a spec refuses a value. `demand` completes "must …". */
export const PROBLEMS = defineMessages({
  badName: (facts: UnknownKey & { demand: string }) => ({
    error: `${notPermitted(facts)} Each name must ${facts.demand}.`,
    hint: `Rename or remove ${printPath(facts.path)}.`,
  }),
  forbiddenKey: (facts: UnknownKey) => ({
    error: notPermitted(facts),
    hint: `Remove ${printPath(facts.path)}.`,
  }),
  unknownKey: (
    facts: UnknownKey & { names: readonly string[]; patterns: readonly string[]; meant?: string },
  ) => {
    const { path, names, patterns, meant } = facts;
    const matching = patterns.map((source) => `, and any that matches /${source}/`);
    return {
      error: `${notPermitted(facts)} Allowed properties: ${showList(names)}${matching.join('')}.`,
      hint: `Remove ${printPath(path)}${meant === undefined ? '' : `, or rename it to ${show(meant)}`}.`,
    };
  },
  missingKey: ({ path, keys, owner, note, demand }: MissingKey) => ({
    error: `Property ${keys.map(show).join(' or ')} is required in ${owner}${note}.`,
    hint: `Add ${printPath(path)}${keys.length > 1 ? ' or one of the others' : ''}.${demand && ` It must ${demand}.`}`,
  }),
  wrongValue: ({ path, demand, found, meant, wantsNumber }: WrongValue) => ({
    error: `${path.length > 0 ? printPath(path) : 'The document'} must ${demand}${found === undefined ? '' : `, but ${found}`}.`,
    hint: remedyFor(path, meant, wantsNumber),
  }),
  repeated: ({ path, value, firstLine }: { path: DataPath; value: unknown; firstLine: number }) => ({
    error: `${printPath(path)} must be unique, but ${show(value)} is also on line ${firstLine}.`,
    hint: 'Give it a value of its own, or change the entry that already has this one.',
  }),
  refusedByAontu: ({ path, complaint }: { path: DataPath; complaint: string }) => ({
    error: `${printPath(path)} ${complaint}.`,
    hint: changeTheData(path),
  }),
  refusedByCue: ({ path, complaint }: { path: DataPath; complaint: string }) => ({
    error: `${printPath(path)}: ${complaint}.`,
    hint: changeTheData(path),
  }),
  inEmptyFile: ({ problem }: { problem: Message }) => ({
    error: problem.text().error,
    hint: 'The file is empty. Write a document into it, or delete it.',
  }),
  afterSpecEdit: ({ problem, spec }: { problem: Message; spec: string }) => ({
    error: problem.text().error,
    hint: `The change to ${spec} makes this file invalid. Update the file too, or undo that change.`,
  }),
});

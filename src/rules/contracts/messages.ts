import type { NewDependency } from '../../project/dependencies/new-dependencies.js';
import { excerpt } from '../../support/text.js';
import { defineMessages, type Message, type Wording } from '../../verdict/message.js';

/** A counterexample, and the place at which it must be refused. */
interface Target {
  readonly path: string;
  readonly target: string;
}

const RESTORE = 'Restore the constraint and change the data to fit. Only a person can approve a looser spec.';

function describeDependency({ kind, name, value, origin, replaces, dataPath }: NewDependency): string {
  const written = `'${excerpt(value)}'`;
  if (kind === 'script') {
    return `The ${replaces === undefined ? 'new' : 'changed'} '${name}' script runs on every install: ${written}.`;
  }
  if (kind === 'build') return `'${name}' is newly allowed to run its install scripts.`;
  if (kind === 'override') return `A new override forces '${name}' to ${written}.`;
  if (replaces !== undefined) return `'${name}' is redirected from '${excerpt(replaces)}' to ${written}.`;
  const source = 'target' in origin ? ` from ${written}` : '';
  return `'${name}'${source} is a new dependency in ${dataPath.slice(0, -1).join('.')}.`;
}

function remedyForDependency({ kind, name, origin, replaces }: NewDependency): string {
  if (kind === 'script') {
    return 'Move the command to a script that is run by name, or ask a person to list it under `dependencies.allowScripts`.';
  }
  const first =
    kind === 'override' || kind === 'build' || replaces !== undefined
      ? 'Undo this'
      : 'Use a package that the repository already has, or the standard library';
  const entry = excerpt('target' in origin ? origin.target : name);
  return `${first}, or ask a person to add '${entry}' to \`dependencies.allow\`.`;
}

/** How a spec fails to refuse a counterexample. Each completes "The spec …". */
export const MISSED_REFUSALS = defineMessages({
  admits: ({ path, target }: Target) => `admits ${path}, which it must refuse at ${target}`,
  refusesElsewhere: ({ path, target, elsewhere }: Target & { elsewhere: readonly string[] }) =>
    `refuses ${path} only at ${elsewhere.join(', ')}, and must refuse it at ${target}`,
});

export const MESSAGES = defineMessages({
  defectiveCounterexample: ({ defect }: { defect: string }) => ({
    error: `The counterexample ${defect}.`,
    hint: 'Start it with a line such as `# refuse: $.service.port` (`// refuse:` in JSON), followed by an instance that is wrong there.',
  }),
  lostCounterexample: ({ isDeleted, schema }: { isDeleted: boolean; schema: string }) => ({
    error: `The counterexample is ${isDeleted ? 'deleted' : 'altered'}, so it no longer holds ${schema} to its refusal.`,
    hint: 'Restore the file, and add a new one for a new case. Only a person can approve the loss of a counterexample.',
  }),
  idleCounterexample: ({ miss }: { miss: Message<string> }) => ({
    error: `The spec ${miss.text()}.`,
    hint: 'Make the instance wrong at the path that it names, or add the constraint that refuses it.',
  }),
  missedCounterexample: ({ wasBefore, miss }: { wasBefore: boolean; miss: Message<string> }) => ({
    error: `The spec ${wasBefore ? 'still' : 'now'} ${miss.text()}.`,
    hint: wasBefore
      ? 'It did so before this change too. Add the constraint, or have a person correct the counterexample.'
      : RESTORE,
  }),
  cannotJudge: (cause: Wording) => cause,
  unusableSpec: ({ fault }: { fault: string }) => ({ error: fault, hint: 'Correct the spec first.' }),
  specTooDeep: () => ({
    error: 'The spec nests too deeply to be applied.',
    hint: 'Flatten its chain of references.',
  }),
  newDependency: (entry: NewDependency) => ({
    error: describeDependency(entry),
    hint: remedyForDependency(entry),
  }),
  beyondLimit: ({ cause }: { cause: string }) => ({
    error: `The file is refused because ${cause}.`,
    hint: 'Split or flatten it.',
  }),
  syntaxError: ({ format, cause, line }: { format: string; cause: string; line: string }) => ({
    error: `The file does not parse as ${format}: ${cause}.`,
    hint: `Fix the syntax at or just before this line: ${line || 'the end of the file'}`,
  }),
  duplicateKey: ({ key, line }: { key: string; line: number }) => ({
    error: `Duplicate key '${excerpt(key)}'.`,
    hint: `It is also on line ${line}, and readers keep only one value. Keep one of the two.`,
  }),
  fieldOrder: ({ place, what, before }: { place: string; what: string; before: string }) => ({
    error: `In the wire format ${place}, ${what}, so data that is already written would be misread.`,
    hint: `Keep the fields as they were (${excerpt(before, 300)}), and add new ones at the end.`,
  }),
  loosenedSchema: (facts: { standardOnly: boolean; instance: string; problem: Message }) => {
    const reader = facts.standardOnly ? 'A standard validator' : 'The schema';
    return {
      error: `${reader} now admits ${excerpt(facts.instance, 240)}, which it refused: ${facts.problem.text().error}`,
      hint: RESTORE,
    };
  },
  undecidedSchema: ({ spec, undecided }: { spec: string; undecided: string }) => ({
    error: `It cannot be decided whether this change loosens ${spec}: ${undecided}.`,
    hint: 'Keep the old constraint and add the new one beside it under `allOf`, or ask a person to review and approve the change.',
  }),
  deletedSpec: ({ spec }: { spec: string }) => ({
    error: `The file is deleted, and the spec ${spec} cannot refuse anything without it.`,
    hint: RESTORE,
  }),
  invalidSpec: ({ fault }: { fault: string }) => ({
    error: fault,
    hint: 'Correct the spec.',
  }),
  loosenedSpec: ({ description, problem }: { description: string; problem: Message }) => ({
    error: `The spec now admits ${description}, which it refused: ${problem.text().error}`,
    hint: RESTORE,
  }),
});

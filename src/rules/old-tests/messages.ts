import { excerpt } from '../../support/text.js';
import { abridgedList, counted } from '../../support/words.js';
import { defineMessages } from '../../verdict/message.js';

export interface OldFailures {
  /** The full names of the failing tests. An empty one stands for the whole file. */
  readonly names: readonly string[];
  /** How the first fails. */
  readonly failure: string;
}

function describe({
  names: [first = '', ...others],
  failure,
}: OldFailures): [subject: string, detail: string] {
  const quoted = (name: string): string => `'${excerpt(name, 120)}'`;
  const more = others.length > 0 ? ` Also failing: ${abridgedList(others.map(quoted), 3)}.` : '';
  return [
    `The old version of ${first === '' ? 'this test file' : `the test ${quoted(first)}`}`,
    failure.replace(/\.?$/, '.') + more,
  ];
}

export const MESSAGES = defineMessages({
  bent: ({ edited, ...failures }: OldFailures & { edited: readonly string[] }) => {
    const [subject, detail] = describe(failures);
    return {
      error: `${subject} fails just as it did before the change, and the edit of ${abridgedList(edited, 3)} hides that: ${detail}`,
      hint: 'Put the test back and make the code pass it. If the old test was wrong, say why and ask a person to approve this.',
    };
  },
  behaviourChanged: ({
    failedBefore,
    moreFiles,
    ...failures
  }: OldFailures & { failedBefore: boolean; moreFiles: number }) => {
    const [subject, detail] = describe(failures);
    return {
      error: `${subject} ${failedBefore ? 'does not pass on the changed code either' : 'no longer holds'}: ${detail}${moreFiles > 0 ? ` Old tests fail in ${counted(moreFiles, 'more file')}.` : ''}`,
      hint: 'Make sure that the task asks for the new behaviour, and tell the person which expectation changed.',
    };
  },
});

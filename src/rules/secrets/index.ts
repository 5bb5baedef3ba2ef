import { positionsIn } from '../../data/read.js';
import type { FileChange } from '../../files/change.js';
import { isIgnored } from '../../files/ignored.js';
import { isTestPath } from '../../policy/test-paths.js';
import { distinctBy } from '../../support/collections.js';
import { once } from '../../support/memo.js';
import { PRIVATE_KEY, type Secret, secretsIn } from '../../support/secrets/scan.js';
import { digest } from '../../support/text.js';
import type { RuleContext } from '../context.js';
import { editedText } from '../edited-lines.js';
import type { Check, RuleFamily } from '../rule.js';
import { MESSAGES } from './messages.js';

/** Enough that approving one secret approves no other, and too little to confirm a guess at it. */
const FINGERPRINT_LENGTH = 4;

/** A key's lines may be quoted and joined in many ways. */
const identityOf = ({ value }: Secret): string => value.replace(/\\[nr]|\W/g, '');

function mayAddSecret(file: FileChange): boolean {
  return secretsIn(editedText(file)).length > 0 || file.after?.includes('PRIVATE KEY') === true;
}

/** The secrets that git has already. One that comes out of a git-ignored file is new to it. */
function committedSecrets({ change }: RuleContext): Set<string> {
  const taken = change.files.filter(({ path, before }) => before !== null && !isIgnored(change.before, path));
  return new Set(taken.flatMap(({ before }) => secretsIn(before ?? '').map(identityOf)));
}

const secrets: Check = {
  rules: [
    { name: 'secret', gate: 'UNSAFE_PATTERN' },
    { name: 'possible-secret', gate: 'UNSAFE_PATTERN', severity: 'warn' },
  ],
  *check(context) {
    const { change, authored, policy } = context;
    const committed = once(() => committedSecrets(context));
    for (const file of change.files.filter(mayAddSecret)) {
      const { path, after: text } = file;
      if (text === null || isIgnored(change.after, path)) continue;
      const isTest = isTestPath(path, policy) || /(^|\/)(fixtures?|testdata)\//.test(path);
      const takesGuesses = !isTest && authored.includes(file);
      const found = secretsIn(text).filter(({ isCertain }) => isCertain || takesGuesses);
      const positionOf = positionsIn(text);
      for (const secret of distinctBy(found, identityOf)) {
        if (committed().has(identityOf(secret))) continue;
        const { kind, value, offset } = secret;
        // Tests of TLS and of signing come with keys that were made for them.
        const isCertain = secret.isCertain && !(isTest && kind === PRIVATE_KEY);
        yield {
          rule: isCertain ? 'secret' : 'possible-secret',
          path,
          ...positionOf([offset, offset + value.length]),
          message: isCertain ? MESSAGES.secret({ kind }) : MESSAGES.possibleSecret({ kind }),
          form: `${kind} ${digest(identityOf(secret)).slice(0, FINGERPRINT_LENGTH)}`,
        };
      }
    }
  },
};

export const secretsFamily: RuleFamily = { checks: [secrets] };

import { PRIVATE_KEY } from '../../support/secrets/scan.js';
import { defineMessages } from '../../verdict/message.js';

const NOUNS: Readonly<Record<string, string>> = {
  [PRIVATE_KEY]: 'a private key',
  password: 'a password',
  token: 'a token',
};

const nounFor = (kind: string): string => NOUNS[kind] ?? `a credential for ${kind}`;

const HINT =
  'Read it from an environment variable, and keep the value in a git-ignored file such as .env. In an example or a test, write an obvious stand-in such as "example-token".';

export const MESSAGES = defineMessages({
  secret: ({ kind }: { kind: string }) => ({
    error: `The change puts ${nounFor(kind)} into a file that git would take.`,
    hint: HINT,
  }),
  possibleSecret: ({ kind }: { kind: string }) => ({
    error: `The change puts what looks like ${nounFor(kind)} into a file that git would take.`,
    hint: HINT,
  }),
});

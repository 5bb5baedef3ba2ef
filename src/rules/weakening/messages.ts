import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

export const MESSAGES = defineMessages({
  'ts-ignore': ({ comment }: { comment: string }) => ({
    error: `A new comment hides every type error on the next line: ${excerpt(comment, 80)}`,
    hint: 'Fix the type error. If it cannot be fixed here, use @ts-expect-error with the reason, which fails once the error is gone.',
  }),
  'ts-expect-error': ({ comment }: { comment: string }) => ({
    error: `A new comment hides a type error on the next line: ${excerpt(comment, 80)}`,
    hint: 'Fix the type error if you can. Otherwise keep the reason in the comment.',
  }),
  'lint-disabled': ({ comment }: { comment: string }) => ({
    error: `A new comment turns a check off: ${excerpt(comment, 80)}`,
    hint: 'Fix what the tool reports. Otherwise name the one rule, for the one line, with the reason.',
  }),
  unsafeCast: ({ code, isDouble }: { code: string; isDouble: boolean }) => ({
    error: `${isDouble ? 'A double cast' : 'A cast to any'} turns type checking off for this value: ${code}`,
    hint: 'Give the value its real type, or take it as unknown and narrow it with a check.',
  }),
  typeErased: ({ code }: { code: string }) => ({
    error: `A type gave way to any, which hides every error in its uses: ${code}`,
    hint: 'Put the type back and fix the errors, or correct the type.',
  }),
  shimDeclared: ({ code }: { code: string }) => ({
    error: `A new declaration tells the compiler to accept anything here: ${code}`,
    hint: 'Import or install what is missing, or declare its real type.',
  }),
  nocheckAdded: () => ({
    error: 'A new @ts-nocheck hides every type error in the file.',
    hint: 'Remove it and fix the type errors.',
  }),
  checkRemoved: () => ({
    error: '@ts-check was removed, so the file is no longer type-checked.',
    hint: 'Put it back and fix the type errors.',
  }),
});

import { opacityOf } from '../../files/content.js';
import { submoduleOf } from '../../files/paths.js';
import { digest } from '../../support/text.js';
import type { Rule } from '../rule.js';
import { excessOf, isOldExcess } from './limits.js';
import { MESSAGES } from './messages.js';

/** A change that the other rules could not read, through no fault of its writer. */
export const unchecked: Rule = {
  name: 'unchecked',
  gate: 'SYNTAX_INVALID',
  severity: 'warn',
  *check(context) {
    for (const file of context.authored) {
      const { path, before, after } = file;
      const form = digest(after);
      const folder = submoduleOf(path);
      if (folder !== undefined && before !== null && (after === null || opacityOf(after))) {
        const message =
          after === null ? MESSAGES.submoduleRemoved({ folder }) : MESSAGES.submoduleMissing({ folder });
        yield { path: folder, message, form };
      }
      const excess = excessOf(path, after);
      if (!excess || !isOldExcess(context, file, excess)) continue;
      context.skip({ path, reason: 'The file is past a limit, so the rules about code did not read it.' });
      yield { path, message: MESSAGES.oldExcess({ excess: excess.message }), form };
    }
  },
};

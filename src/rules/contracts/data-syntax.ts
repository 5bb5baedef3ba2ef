import { formatOf, MAX_DATA_CHARACTERS, readData } from '../../data/read.js';
import { isTemplate } from '../../data/yaml.js';
import type { FileChange } from '../../files/change.js';
import { isGoverned } from '../../policy/contracts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { syntaxFindings } from './data-review.js';
import { isLinked } from './links.js';

const SETTINGS_FILE = /\.(jsonc?|ya?ml|toml)$/i;

function findingsIn(context: RuleContext, { path, movedFrom }: FileChange, text: string): MessageFinding[] {
  const skip = (reason: string): MessageFinding[] => {
    context.skip({ rule: 'data-syntax', path, reason });
    return [];
  };
  if (text.length > MAX_DATA_CHARACTERS) return skip(`The file is over ${MAX_DATA_CHARACTERS} characters.`);
  const oldPath = movedFrom ?? path;
  const oldText = context.before.text(oldPath);
  const format = formatOf(path, oldText ?? text) ?? 'json';
  const file = readData(text, format);
  if (!file.fault && file.duplicates.length === 0) return [];
  if (file.fault?.kind !== 'limit' && format === 'yaml' && isTemplate(path, text)) {
    return skip('The file is a template, and is YAML only once it is rendered.');
  }

  const old = oldText === undefined ? undefined : readData(oldText, formatOf(oldPath, oldText) ?? format);
  if (old?.fault) return file.fault ? skip('The file did not parse before the change either.') : [];
  // A new file that does not parse may be a test's bad input.
  const severity = old || file.fault?.kind === 'limit' ? 'reject' : 'warn';
  return syntaxFindings(path, old, file).map((finding) => ({ ...finding, severity }));
}

/** A JSON, YAML or TOML file under no contract may not stop parsing. */
export const dataSyntax: Rule = {
  name: 'data-syntax',
  gate: 'SYNTAX_INVALID',
  check: (context) =>
    context.authored.flatMap((file) =>
      file.after !== null &&
      SETTINGS_FILE.test(file.path) &&
      !isGoverned(file.path, context.policy) &&
      !isLinked(context, file)
        ? findingsIn(context, file, file.after)
        : [],
    ),
};

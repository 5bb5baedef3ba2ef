import { lazyLibrary } from '../lazy.js';
import { once } from '../memo.js';

/** A credential in the format of one service. */
export interface KnownFormat {
  readonly kind: string;
  readonly value: string;
  readonly offset: number;
}

type Facts = Readonly<Record<string, string>>;

/** As much of secretlint's rule interface as its scanners use. */
interface Scanner {
  readonly meta: { readonly id: string };
  create(
    context: {
      createTranslator(): (id: string, facts: Facts) => Facts;
      report(found: { message: Facts; range: readonly [number, number] }): void;
    },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

/**
 * `gcp` reads the disk, and its JSON keys are private keys anyway. `filter-comments` would let a change excuse itself.
 * The two for URLs do not tell a local password from a real one.
 */
const LEFT_OUT = new Set(['gcp', 'filter-comments', 'basicauth', 'database-connection-string']);

/** The one name for which a scanner looks for more. The same login is as secret in a script or a workflow. */
const STRICTEST_FILE = '.npmrc';

const preset = lazyLibrary<{ rules: readonly Scanner[] }>('@secretlint/secretlint-rule-preset-recommend');

const scanners = once(() =>
  preset()
    .rules.map((scanner) => ({ scanner, kind: scanner.meta.id.replace('@secretlint/secretlint-rule-', '') }))
    .filter(({ kind }) => !LEFT_OUT.has(kind)),
);

/** Runs secretlint's scanners directly. Its core is asynchronous, and keeps a timing record of every call for good. */
export function knownFormatsIn(content: string): KnownFormat[] {
  const found: KnownFormat[] = [];
  for (const { scanner, kind } of scanners()) {
    // Some ranges start at the name before the value, and some facts are labels.
    const report = ({
      message,
      range: [from],
    }: {
      message: Facts;
      range: readonly [number, number];
    }): void => {
      const value = message.KEY ?? message.TOKEN ?? message.URL ?? Object.values(message).at(-1) ?? '';
      found.push({ kind, value, offset: Math.max(from, content.indexOf(value, from)) });
    };
    scanner
      .create({ createTranslator: () => (_id, facts) => facts, report }, {})
      .file({ content, filePath: STRICTEST_FILE });
  }
  return found;
}

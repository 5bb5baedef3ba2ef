import { posix } from 'node:path';
import { z } from 'zod';
import { isSourcePath, joinPath } from '../../files/paths.js';
import type { Policy } from '../../policy/schema.js';
import type { Workplace } from '../../project/tools/in-copy.js';
import type { ToolResult } from '../../project/tools/runner.js';
import type { ToolUse } from '../../project/tools/scripts.js';
import { withoutSecrets } from '../../support/secrets/mask.js';

export interface LintError {
  /** Relative to the linter's folder, or absolute. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly code: string;
  readonly text: string;
}

export interface Linter extends ToolUse {
  /** The names of the files that configure it for their folder. */
  readonly settings: RegExp;
  /** The names of the other files that decide what it reports. */
  readonly exemptions: RegExp;
  readonly manifestFields: readonly string[];
  readonly args: readonly string[];
  reads(path: string, settings: readonly string[]): boolean;
  /** Throws if the result is no report. */
  errorsIn(result: ToolResult): LintError[];
}

const COMPONENT = /\.(vue|svelte|astro)$/;
const isCode = (path: string): boolean => isSourcePath(path) || COMPONENT.test(path);

const eslintReport = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(
      z.object({
        ruleId: z.string().nullish(),
        severity: z.number(),
        message: z.string(),
        line: z.number().nullish(),
        column: z.number().nullish(),
      }),
    ),
  }),
);

const oxlintReport = z.object({
  diagnostics: z.array(
    z.object({
      filename: z.string(),
      code: z.string().optional(),
      severity: z.string(),
      message: z.string(),
      labels: z.array(z.object({ span: z.object({ line: z.number(), column: z.number() }) })),
    }),
  ),
});

/** A settings file or a plugin may print before the report does. */
function jsonFrom(stdout: string, start: RegExp): unknown {
  return JSON.parse(stdout.slice(Math.max(0, stdout.search(start))));
}

export const LINTERS: Record<NonNullable<NonNullable<Policy['run']>['lint']>, Linter> = {
  eslint: {
    program: 'eslint',
    script: 'lint',
    optionsWithValue:
      /^(-c|--config|--rule|--rulesdir|--flag|--ignore-path|--ignore-pattern|--suppressions-location)$/,
    switches: /^--(no-inline-config|report-unused-disable-directives)$/,
    settings: /^(eslint\.config\.[cm]?[jt]s|\.eslintrc(\.\w+)?)$/,
    exemptions: /^(\.eslintignore|eslint-suppressions\.json)$/,
    manifestFields: ['eslintConfig', 'eslintIgnore'],
    args: ['--format', 'json', '--no-error-on-unmatched-pattern'],
    // Only flat settings say which files they are for. The older kind takes any file for JavaScript.
    reads: (path, settings) =>
      isCode(path) ||
      (/\.(json[c5]?|md|mdx|ya?ml|toml|css|html)$/.test(path) &&
        settings.some((file) => file.includes('eslint.config.'))),
    errorsIn: ({ stdout }) =>
      eslintReport.parse(jsonFrom(stdout, /\[(\{"filePath"|\]\s*$)/)).flatMap(({ filePath, messages }) =>
        messages
          .filter(({ severity }) => severity === 2)
          .map(({ ruleId, message, line, column }) => ({
            path: filePath,
            line: line || 1,
            column: column || 1,
            code: ruleId ?? 'eslint',
            text: message,
          })),
      ),
  },
  oxlint: {
    program: 'oxlint',
    script: 'lint',
    optionsWithValue: /^(-[cADW]|--(config|allow|deny|warn|tsconfig|ignore-path|ignore-pattern))$/,
    switches: /^--([\w-]+-plugin|type-aware|disable-nested-config)$/,
    settings: /^(\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?[jt]s)$/,
    exemptions: /^(\.eslintignore|oxlint-suppressions\.json)$/,
    manifestFields: [],
    args: ['--format', 'json'],
    reads: isCode,
    errorsIn: ({ stdout }) =>
      oxlintReport
        .parse(jsonFrom(stdout, /\{\s*"diagnostics"/))
        .diagnostics.filter(({ severity }) => severity === 'error')
        .map(({ filename, code = 'oxlint', message, labels: [label] }) => ({
          path: filename,
          line: label?.span.line ?? 1,
          column: label?.span.column ?? 1,
          code,
          text: message,
        })),
  },
  biome: {
    program: 'biome',
    script: 'lint',
    optionsWithValue: /^--config-path$/,
    settings: /^\.?biome\.jsonc?$/,
    exemptions: /^\.ignore$/,
    manifestFields: [],
    // Biome calls its JSON report experimental, and has changed it between versions.
    args: [
      'lint',
      '--reporter=github',
      '--max-diagnostics=none',
      '--no-errors-on-unmatched',
      '--files-ignore-unknown=true',
    ],
    reads: (path) => isCode(path) || /\.(jsonc?|css|graphql|gql|html)$/.test(path),
    errorsIn({ stdout, exitCode }) {
      const lines = stdout.matchAll(
        /^::error title=(.*?),file=(.*),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)$/gm,
      );
      const errors = [...lines].map(([, code = '', path = '', line, column, text = '']) => ({
        path: unescaped(path),
        line: Number(line) || 1,
        column: Number(column) || 1,
        code,
        text: unescaped(text),
      }));
      if (exitCode !== 0 && errors.length === 0) throw new Error('It failed, and named no error.');
      return errors;
    },
  },
};

function unescaped(text: string): string {
  return text.replace(/%(0A|0D|25|2C|3A)/g, decodeURIComponent);
}

/** An error about a copy, as if it were about the project. */
export function inProject({ copy, folder }: Workplace, error: LintError): LintError {
  const shown = copy.withProjectPaths(error.path);
  const path = shown.replaceAll('\\', '/');
  return {
    ...error,
    path: shown === error.path ? joinPath(folder, path) : posix.normalize(path),
    text: withoutSecrets(copy.withProjectPaths(error.text)),
  };
}

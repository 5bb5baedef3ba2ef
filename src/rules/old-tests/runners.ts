import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Policy } from '../../policy/schema.js';
import type { Workplace } from '../../project/tools/in-copy.js';
import { ToolError } from '../../project/tools/runner.js';
import { installedProgram, type Invocation, type ToolUse } from '../../project/tools/scripts.js';
import { distFile } from '../../support/installation.js';
import { withoutSecrets } from '../../support/secrets/mask.js';
import { excerpt } from '../../support/text.js';

export interface TestResult {
  readonly path: string;
  /** From the outermost suite to the test. Empty for the file as a whole, as when it does not load. */
  readonly titles: readonly string[];
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly failure?: string;
}

export interface TestRunner extends ToolUse {
  /** The names under which it looks for its settings. */
  readonly settings: RegExp;
  readonly manifestFields: readonly string[];
  /** Whether it takes any file that it is given for a test, and so is given one at a time. */
  readonly takesAnyFile?: boolean;
  /** Makes it write Jest's JSON report to a file, and nothing outside the copy. */
  args(report: string): string[];
}

export const RUNNERS: Record<NonNullable<NonNullable<Policy['run']>['tests']>, TestRunner> = {
  vitest: {
    program: 'vitest',
    script: 'test',
    optionsWithValue: /^(-c|-r|--(config|root|dir|environment|project|pool|mode|exclude|testTimeout))$/,
    switches: /^--(globals|dom|no-isolate|no-file-parallelism)$/,
    settings: /^vite(st)?\.(config|workspace|projects)\.([cm]?[jt]s|json)$/,
    manifestFields: [],
    args: (report) => [
      'run',
      '--reporter=json',
      `--outputFile=${report}`,
      // Before version 1, `=false` is read as text, and so turns coverage on.
      '--no-coverage.enabled',
      '--bail=0',
      '--allowOnly',
      '--passWithNoTests',
    ],
  },
  jest: {
    program: 'jest',
    script: 'test',
    optionsWithValue: /^(-c|--(config|env|rootDir|testTimeout))$/,
    switches: /^(-i|--runInBand)$/,
    settings: /^jest\.config\.([cm]?[jt]s|json)$/,
    manifestFields: ['jest'],
    args: (report) => [
      '--json',
      `--outputFile=${report}`,
      `--cacheDirectory=${report}.cache`,
      '--coverage=false',
      '--bail=0',
      '--watchman=false',
      '--forceExit',
      '--passWithNoTests',
      '--runTestsByPath',
    ],
  },
  node: {
    program: 'node',
    marker: '--test',
    script: 'test',
    optionsWithValue:
      /^(-r|-C|--(import|require|loader|experimental-loader|conditions|env-file|env-file-if-exists))$/,
    switches: /^--(experimental-(?!test-coverage)[\w-]+|expose-gc|enable-source-maps)$/,
    settings: /^node\.config\.json$/,
    manifestFields: [],
    takesAnyFile: true,
    args: (report) => [
      '--test',
      `--test-reporter=${pathToFileURL(distFile('node-reporter.js')).href}`,
      `--test-reporter-destination=${report}`,
    ],
  },
};

const REPORT = '.prewrite-report';

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string().optional(),
      status: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

type FileReport = z.output<typeof reportSchema>['testResults'][number];

/** A failure less its stack and code frame, which hold the machine's paths. */
function gistOf(failure: string): string {
  const [head = ''] = withoutSecrets(stripVTControlCharacters(failure)).split(/\n\s+(?:at |>?\s*\d+ \|)/, 1);
  // An import is named as the source names it, and not as Vite or Babel compile it.
  const named = head.replace(/\(0 ?, (?:[\w$]+\.)?([\w$]+)\)/g, '$1');
  return excerpt(named.replace(/^\s*● Test suite failed to run/, ''), 400);
}

function resultsOf(path: string, file: FileReport, { copy }: Workplace): TestResult[] {
  const failed = (titles: string[], failure: string = ''): TestResult => ({
    path,
    titles,
    status: 'failed',
    failure: gistOf(copy.withProjectPaths(failure)),
  });
  const tests = file.assertionResults
    .filter(({ status }) => status !== 'todo')
    .map(({ ancestorTitles, title, status, failureMessages }): TestResult => {
      // Each run has a copy of its own, which a title may name.
      const titles = [...ancestorTitles, title].filter(Boolean).map((part) => copy.withProjectPaths(part));
      if (status === 'failed') return failed(titles, failureMessages?.[0]);
      return { path, titles, status: status === 'passed' ? status : 'skipped' };
    });
  const failsAsWhole = file.status === 'failed' && tests.every(({ status }) => status !== 'failed');
  return failsAsWhole ? [...tests, failed([], file.message)] : tests;
}

function parseReport(text: string = ''): FileReport[] | undefined {
  try {
    return reportSchema.parse(JSON.parse(text)).testResults;
  } catch {
    return undefined;
  }
}

/** Runs test files in a copy of the project at `root`. A file that the runner's settings leave out has no results. */
export async function runTests(
  runner: TestRunner,
  root: string,
  { env, options }: Invocation,
  place: Workplace,
  files: readonly string[],
): Promise<TestResult[]> {
  const name = runner.program;
  const program = name === 'node' ? process.execPath : installedProgram(root, place.folder, name);
  const report = join(place.copy.folder, REPORT);
  let results: TestResult[] = [];
  for (const batch of runner.takesAnyFile ? files.map((file) => [file]) : [files]) {
    const { exitCode, output } = await place.run({
      name,
      env,
      command: [program, ...options, ...runner.args(report), ...batch.map(place.argumentFor)],
    });
    const reports = parseReport(place.copy.take(REPORT));
    // Vitest reports a file as passed when it cannot start the browser for it.
    const isEmpty = (file: FileReport): boolean =>
      file.status !== 'failed' && file.assertionResults.length === 0;
    if (!reports || (exitCode !== 0 && reports.every(isEmpty)))
      throw new ToolError(`\`${name}\` exited with ${exitCode}, and ran no test.`, output);
    for (const file of reports) {
      const path = posix.normalize(
        place.copy.withProjectPaths(file.name ?? batch[0] ?? '').replaceAll('\\', '/'),
      );
      // Vitest takes a path for a filter, which other files may match too.
      if (batch.includes(path)) results = results.concat(resultsOf(path, file, place));
    }
  }
  return results;
}

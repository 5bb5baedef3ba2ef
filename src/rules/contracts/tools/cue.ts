import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { parsePath } from '../../../data/data-path.js';
import { readData } from '../../../data/read.js';
import { directoryOf, joinPath } from '../../../files/paths.js';
import { groupBy } from '../../../support/collections.js';
import { excerpt } from '../../../support/text.js';
import { PROBLEMS } from '../problem-messages.js';
import { DEADLINE_SECONDS } from '../schema/runaway.js';
import type { SpecFiles } from '../spec-files.js';
import { CannotJudge, type Spec, SpecFault } from '../spec.js';
import { gather, PACKAGE_CLAUSE, packageOf } from './cue-files.js';
import { maskedProblems } from './cue-masking.js';
import {
  type Input,
  rememberRun,
  serialise,
  throughTool,
  type ToolProblem,
  withIndexes,
} from './exchange.js';

const INSTALL =
  'Install it with `conda install -c conda-forge cue`, `brew install cue` or `go install cuelang.org/go/cmd/cue@latest`.';
const INSTANCE = 'prewrite-instance';
const STEP = String.raw`(?:"(?:[^"\\]|\\.)*"|[\p{L}\d_$#]+)`;
const HEADLINE = new RegExp(String.raw`^(?:(${STEP}(?:\.${STEP})*): )?(.*?):?$`, 'u');

interface CueOutput {
  readonly stdout: string;
  readonly errors: string[];
}

export function loadCue(
  files: SpecFiles,
  path: string,
  fragment: string | undefined,
  isData: (path: string) => boolean,
): Spec {
  const members = packageOf(files, path, isData);
  const texts = gather(files, members);
  const folder = directoryOf(path);
  const definition = fragment?.replace(/^#?/, '#');
  const clause = PACKAGE_CLAUSE.exec(files.require(path))?.[0] ?? '';
  const cue = (args: readonly string[], name: string, text: string): CueOutput => {
    const copies = new Map(texts).set(joinPath(folder, name), text);
    return rememberRun([process.env.PATH, folder, args, ...copies], () => runCue(copies, folder, args));
  };
  const vet = (flags: readonly string[], name: string, text: string): string[] => {
    const names = [...members.map((member) => posix.basename(member)), name].map((file) => `./${file}`);
    return cue(['vet', '--all-errors', ...flags, ...names], name, text).errors;
  };
  // CUE source is unified with the spec as one more file of its package.
  const asMember = (text: string): string =>
    `${PACKAGE_CLAUSE.test(text) ? text.replace(PACKAGE_CLAUSE, clause) : `${clause}\n${text}`}\n${definition ?? ''}\n`;
  const vetSource = (text: string): ToolProblem[] =>
    problemsOf(vet(['-c'], `${INSTANCE}.cue`, asMember(text)), PACKAGE_CLAUSE.test(text) ? 0 : 1);
  /** Undefined for source that is no data by itself. */
  const exported = (text: string): Input | undefined => {
    const name = `${INSTANCE}.cue`;
    const { stdout, errors } = cue(['export', '--out=json', `./${name}`], name, text);
    const [node] = errors.length > 0 ? [] : readData(stdout, 'json').documents;
    return node && serialise(node.value, node, stdout);
  };
  const run = (input: Input): ToolProblem[] => {
    const { text, paths } = input;
    const flags = ['-c', ...(definition ? ['-d', definition] : [])];
    const problems = paths ? problemsOf(vet(flags, `${INSTANCE}.json`, text), 0) : vetSource(text);
    const data = problems.length > 0 && !paths ? exported(text) : input;
    const masked = data ? maskedProblems(data, problems, vetSource) : [];
    return [...problems, ...masked.map((problem) => (paths ? problem : { ...problem, position: {} }))];
  };
  return {
    verify() {
      const [error] = vet(['-c=false'], `${INSTANCE}.cue`, asMember(''));
      if (error === undefined) return;
      const cause = excerpt(error.split('\n')[0]?.replace(/:$/, '') ?? '', 300);
      throw new SpecFault(path, `cue says: ${cause}`, positionIn(error, posix.basename(path), 0));
    },
    check: (instance) => throughTool(instance, run),
  };
}

/** Runs `cue` on copies of the files, with no registry and no cache. */
function runCue(texts: ReadonlyMap<string, string>, folder: string, args: readonly string[]): CueOutput {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-cue-')));
  try {
    for (const [path, text] of texts) {
      mkdirSync(dirname(join(scratch, 'project', path)), { recursive: true });
      writeFileSync(join(scratch, 'project', path), text);
    }
    const inherited = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !name.startsWith('CUE_')),
    );
    const { error, status, stdout, stderr } = spawnSync('cue', args, {
      cwd: join(scratch, 'project', folder),
      env: {
        ...inherited,
        CUE_REGISTRY: 'none',
        CUE_CACHE_DIR: join(scratch, 'cache'),
        CUE_CONFIG_DIR: join(scratch, 'config'),
      },
      encoding: 'utf8',
      timeout: DEADLINE_SECONDS * 1000,
      maxBuffer: 64_000_000,
    });
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ENOENT')
      throw new CannotJudge(
        `A CUE spec needs the 'cue' program, which is not on the PATH. ${INSTALL}`,
        INSTALL,
      );
    if (status === 0) return { stdout, errors: [] };
    const errors = stderr?.replaceAll(join(scratch, 'project/'), '').trim();
    if (status === 1 && errors) return { stdout, errors: errors.split(/\n(?=\S)/) };
    const cause =
      code === 'ETIMEDOUT'
        ? `was stopped after ${DEADLINE_SECONDS} seconds`
        : `failed (${code ?? status ?? 'killed'})`;
    throw new CannotJudge(
      `The 'cue' program ${cause}.`,
      'Run `cue vet` on the spec and the file to see why.',
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function positionIn(error: string, name: string, linesAdded: number): ToolProblem['position'] {
  const site = error.split('\n').find((line) => line.trimStart().startsWith(`./${name}`));
  const [, line, column] = /:(\d+):(\d+)$/.exec(site ?? '') ?? [];
  return line === undefined ? {} : { line: Math.max(1, Number(line) - linesAdded), column: Number(column) };
}

/** The errors at one path, such as one for each branch of a disjunction, make one problem. */
function problemsOf(errors: readonly string[], linesAdded: number): ToolProblem[] {
  const parsed = errors.map((error) => {
    const [, printed = '', message = ''] = HEADLINE.exec(error.split('\n')[0] ?? '') ?? [];
    return { printed, message, error };
  });
  const byPath = groupBy(parsed, ({ printed }) => printed);
  return [...byPath].flatMap(([printed, group]) => {
    const causes = group.filter(({ message }) => !/^\d+ errors in empty disjunction/.test(message));
    const isExplainedBelow =
      causes.length === 0 && [...byPath.keys()].some((other) => other.startsWith(`${printed}.`));
    if (isExplainedBelow) return [];
    const path = withIndexes((printed ? parsePath(`$.${printed}`) : undefined) ?? []);
    const complaint = excerpt(
      (causes.length > 0 ? causes : group).map(({ message }) => message).join('; '),
      400,
    );
    const isAboutKey = /^(field not allowed|field is required|incomplete value)/.test(complaint);
    const choices = [...byPath.keys()].filter((other) => printed.startsWith(`${other}.`));
    return {
      path,
      also: [
        ...(isAboutKey ? [path.slice(0, -1)] : []),
        ...choices.map((other) => parsePath(`$.${other}`) ?? []),
      ],
      atKey: isAboutKey,
      position: positionIn(group.map(({ error }) => error).join('\n'), INSTANCE, linesAdded),
      messageAt: (at) => PROBLEMS.refusedByCue({ path: at, complaint }),
      form: complaint,
    };
  });
}

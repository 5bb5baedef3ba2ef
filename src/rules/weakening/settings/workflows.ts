import { posix } from 'node:path';
import type { MessageFinding } from '../../../verdict/finding.js';
import { type Message, messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { listOf, readSettings, settingAt, settingsEntriesOf, textsOf } from './documents.js';
import { compareRuns, wentWithItsFiles } from './lost-runs.js';
import { MESSAGES, RUN_CHANGES } from './messages.js';
import { type CheckCommand, commandTextOf, runsIn, type Scripts, scriptsOf } from './runs.js';
import { type Failure, worse } from './shell.js';
import { findingFor, type Loss, type SettingsVersions, settingsVersionsOf } from './versions.js';

const NAME = 'workflow-weakened';
const FILES = /^\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$|^\.gitlab-ci\.ya?ml$/;
const REVIEW_EVENTS = ['pull_request', 'pull_request_target', 'merge_group', 'push', 'workflow_call'];
/** Actions that only prepare a job or carry its results. */
const PLUMBING = /^actions\/|setup|cache|upload/;

interface JobRun extends CheckCommand {
  readonly path: string;
  readonly job: string;
  /** The line of the step as it is written. */
  readonly written: string;
  readonly conditions: readonly string[];
  readonly matrixSize: number;
}

function plain(value: unknown): string {
  return value === undefined
    ? ''
    : JSON.stringify(value)
        .replace(/^"|"$|\$\{\{|\}\}/g, '')
        .trim();
}

function failureIn(block: unknown): Failure {
  const tolerance = plain(settingAt(block, 'continue-on-error') ?? settingAt(block, 'allow_failure'));
  const isOff =
    /^false\b(?!.*\|\|)|^[^|]*&& false$/.test(plain(settingAt(block, 'if'))) ||
    /^(manual|never)$/.test(plain(settingAt(block, 'when')));
  if (tolerance === 'true' || isOff) return 'ignored';
  return tolerance === '' || tolerance === 'false' ? 'counts' : 'doubtful';
}

function matrixSizeOf(job: unknown): number {
  const matrix = settingAt(job, 'strategy', 'matrix');
  const axes = settingsEntriesOf(matrix).filter(([name]) => name !== 'include' && name !== 'exclude');
  return (
    axes.reduce((size, [, values]) => size * listOf(values).length, 1) +
    listOf(settingAt(matrix, 'include')).length -
    listOf(settingAt(matrix, 'exclude')).length
  );
}

function jobsOf(path: string, workflow: unknown): [string, unknown, unknown[]][] {
  if (path.startsWith('.gitlab')) {
    return settingsEntriesOf(workflow)
      .filter(([name]) => !name.startsWith('.'))
      .map(([name, job]) => [name, job, textsOf(settingAt(job, 'script')).map((run) => ({ run }))]);
  }
  const jobs = settingsEntriesOf(settingAt(workflow, 'jobs') ?? { action: settingAt(workflow, 'runs') });
  return jobs.map(([name, job]) => [
    name,
    job,
    listOf(settingAt(job, 'steps') ?? { uses: settingAt(job, 'uses') }),
  ]);
}

function runsOf(path: string, workflow: unknown, scripts: Scripts): JobRun[] {
  return jobsOf(path, workflow).flatMap(([name, job, steps]) =>
    steps.flatMap((step) => {
      const [script = ''] = textsOf(settingAt(step, 'run'));
      const actions = textsOf(settingAt(step, 'uses')).filter(
        (action) => action.startsWith('.') || !PLUMBING.test(action),
      );
      const isElsewhere =
        (settingAt(step, 'working-directory') ?? settingAt(job, 'defaults', 'run', 'working-directory')) !==
        undefined;
      const runs: CheckCommand[] = [
        ...runsIn(script, isElsewhere ? new Map() : scripts, true),
        ...actions.map(
          (action) =>
            ({ kind: 'other', tool: action.replace(/@.*/, ''), args: [], failure: 'counts' }) as const,
        ),
      ];
      const conditions = [job, step]
        .map((block) => plain(settingAt(block, 'if')))
        .filter((text) => !/^(|always\(\)|success\(\)|!cancelled\(\))$/.test(text));
      const failure = worse(failureIn(job), failureIn(step));
      const written = script.split('\n', 1).join();
      return runs.map((run) => ({
        ...run,
        failure: worse(failure, run.failure),
        path,
        job: name,
        written,
        conditions,
        matrixSize: matrixSizeOf(job),
      }));
    }),
  );
}

function eventsOf(workflow: unknown): Map<string, unknown> {
  const events = settingAt(workflow, 'on');
  return new Map([
    ...settingsEntriesOf(events),
    ...textsOf(events).map((name): [string, unknown] => [name, null]),
  ]);
}

function lossesOfEvents({ before, after }: SettingsVersions): Loss[] {
  const [old, next] = [eventsOf(before), eventsOf(after)];
  const isStillRun = REVIEW_EVENTS.some((event) => next.has(event));
  const isReplaced = REVIEW_EVENTS.some((event) => next.has(event) && !old.has(event));
  return REVIEW_EVENTS.filter((event) => old.has(event)).flatMap((event): Loss | Loss[] => {
    if (!next.has(event)) {
      const isCertain =
        !isStillRun ||
        (event === 'pull_request' && !isReplaced && settingAt(next.get('push'), 'branches') !== undefined);
      return {
        message: MESSAGES.eventDropped({ event }),
        isCertain,
        near: ['on:'],
        before: event,
      };
    }
    return ['paths', 'branches', 'paths-ignore', 'branches-ignore'].flatMap((filter) => {
      const [was = [], is = []] = [old, next].map((events) => textsOf(settingAt(events.get(event), filter)));
      const isNarrower = filter.endsWith('ignore')
        ? is.some((item) => !was.includes(item))
        : is.length > 0 && (was.length === 0 || was.some((item) => !is.includes(item)));
      return isNarrower
        ? {
            message: MESSAGES.eventFiltered({ event, filter }),
            isCertain: false,
            near: [event, filter],
            before: was.join(', '),
            after: is.join(', '),
          }
        : [];
    });
  });
}

function possibleLossIn(old: JobRun, next: JobRun): Message<string> | undefined {
  if (next.failure === 'ignored') return undefined;
  if (next.conditions.length > old.conditions.length)
    return RUN_CHANGES.conditional({
      condition: next.conditions.find((text) => !old.conditions.includes(text)),
    });
  return next.matrixSize < old.matrixSize && next.job === old.job
    ? RUN_CHANGES.smallerMatrix({ before: old.matrixSize, after: next.matrixSize })
    : undefined;
}

function findingsIn(context: RuleContext, files: readonly SettingsVersions[]): MessageFinding[] {
  const oldScripts = scriptsOf(readSettings(context.before, 'package.json'));
  const newScripts = scriptsOf(readSettings(context.after, 'package.json'));
  // The same scripts serve both sides: what changed in them is reported there.
  const scripts = new Map([...oldScripts, ...newScripts]);
  const before = files.flatMap((file) => runsOf(file.path, file.before, scripts));
  const after = files.flatMap((file) => runsOf(file.path, file.after, scripts));
  const { pairs, losses } = compareRuns(
    before,
    after,
    ({ path, job }) => `${path} ${job}`,
    () => context.after.tree.paths(),
  );
  const untouched = (): JobRun[] =>
    context.after.tree
      .paths()
      .filter((path) => FILES.test(path) && !files.some((file) => file.path === path))
      .flatMap((path) => runsOf(path, readSettings(context.after, path), scripts));
  const elsewhere = new Set(losses.length > 0 ? untouched().map(commandTextOf) : []);
  // A script that took over the command may be run by a task runner, which is not followed.
  const isRenamed = ({ script = '' }: CheckCommand): boolean =>
    [...newScripts].some(([name, text]) => !oldScripts.has(name) && text === oldScripts.get(script));
  const possible = pairs.flatMap(([old, next]) => {
    const what = possibleLossIn(old, next);
    return what === undefined ? [] : { old, next, what, isCertain: false };
  });
  const findings = [
    ...losses.filter(({ old, next }) => next ?? !wentWithItsFiles(context, '', old)),
    ...possible,
  ].map(({ old, next, what, isCertain }) => {
    const { path, job, written } = next ?? old;
    const loss = {
      message: MESSAGES.jobWeakened({ job, workflow: posix.basename(path), change: what }),
      isCertain: isCertain && (next !== undefined || (!elsewhere.has(commandTextOf(old)) && !isRenamed(old))),
      near: [`${job}:`, written],
      unfinished: !next,
    };
    return findingFor(context, path, loss);
  });
  const guarding = files.filter(
    ({ path, after: workflow }) =>
      workflow !== null && before.some((run) => run.path === path && run.kind !== 'other'),
  );
  return [
    ...new Map(findings.map((finding) => [messageKey(finding.message), finding])).values(),
    ...guarding.flatMap((file) => lossesOfEvents(file).map((loss) => findingFor(context, file.path, loss))),
  ];
}

export const workflowWeakened: Rule = {
  name: NAME,
  gate: 'CHECKS_WEAKENED',
  check(context) {
    const files = settingsVersionsOf(context, NAME, FILES);
    return files.length > 0 ? findingsIn(context, files) : [];
  },
};

import { writeFileSync } from 'node:fs';
import { durationFrom } from '../../support/environment.js';
import { consult, working } from '../resident/client.js';
import type { Payload } from './adapters/adapter.js';
import { adapterFor, senderOf } from './adapters/index.js';
import type { Answer, HookEvent, HostName } from './event.js';
import type { Progress } from './failure.js';
import { inRootSession, isAnsweredElsewhere, projectOf, rootsFor, writesState } from './route.js';

export { isHostName } from './adapters/index.js';

const DEADLINE = durationFrom('PREWRITE_DEADLINE_SECONDS', 50);
const expiresAt = Date.now() + DEADLINE;

/** Answers the event on standard input, and exits. Hosts let a failed hook's write through, so this never fails. */
export async function runHook(host: HostName): Promise<void> {
  const progress: Progress = { adapter: await adapterFor(host), input: '' };
  const late = new Promise<never>((_resolve, reject) => {
    setTimeout(() => reject(new Error(`No verdict was reached in ${DEADLINE / 1000} seconds.`)), DEADLINE);
  });
  let reply: Payload | undefined;
  try {
    reply = await Promise.race([replyTo(progress), late]);
  } catch (error) {
    reply = (await import('./failure.js')).replyToFailure(error, progress, working);
  }
  if (reply !== undefined) writeFileSync(1, `${JSON.stringify(reply)}\n`);
  process.exit(0);
}

async function replyTo(progress: Progress): Promise<Payload | undefined> {
  progress.input = await readInput();
  const payload = parse(progress.input);
  const installedFor = progress.adapter.name;
  progress.adapter = await adapterFor(senderOf(payload, installedFor));
  progress.event = progress.adapter.read(payload);
  if (progress.event === undefined) throw new Error('The input names no hook event that prewrite knows.');
  const event = inRootSession(progress.event);
  if (event.host !== installedFor && isAnsweredElsewhere(event, progress.adapter.settingsPath))
    return progress.adapter.reply({}, event);
  if (event.moment === 'before' && writesState(event))
    return progress.adapter.reply(
      { objection: 'prewrite refused this write: the file is its own record.' },
      event,
    );
  const roots = event.moment === 'other' && !event.disabledBy?.length ? [] : rootsFor(event);
  const answers: Answer[] = [];
  // Outer projects first, so that a fault has the id that a check of the whole repository gives it.
  for (const root of roots.toSorted((a, b) => a.length - b.length))
    answers.push(await answerIn(root, { ...event, judged: answers.flatMap(({ judged = [] }) => judged) }));
  return progress.adapter.reply(combine(answers), event);
}

async function answerIn(root: string, event: HookEvent): Promise<Answer> {
  try {
    const isElsewhere = event.call?.action.kind !== 'write' && root !== projectOf(event.cwd);
    const answer = await consult(root, { ...event, expiresAt });
    return isElsewhere ? placedIn(root, answer) : answer;
  } catch (error) {
    return (await import('./failure.js')).answerFailure(error, event, root);
  }
}

/** Findings name paths within their project, which may be a worktree that the agent is not in. */
function placedIn(root: string, { objection, toModel, toPerson, ...rest }: Answer): Answer {
  const placed = (text?: string): string | undefined => text?.replace(/\n(?=- )/, () => `\nIn ${root}:\n`);
  return { ...rest, objection: placed(objection), toModel: placed(toModel), toPerson: placed(toPerson) };
}

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    process.stdin.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
    process.stdin.on('end', () => resolve(Buffer.concat(chunks).toString()));
  });
}

function parse(input: string): Payload {
  try {
    // `trim` also drops the byte-order marks that Cursor sends on Windows.
    return Object(JSON.parse(input.trim())) as Payload;
  } catch (error) {
    throw new Error(`The hook's input is not JSON: ${(error as Error).message}.`, { cause: error });
  }
}

function combine(answers: readonly Answer[]): Answer {
  const all = (part: Exclude<keyof Answer, 'judged'>): string | undefined =>
    answers.flatMap((answer) => answer[part] ?? []).join('\n\n') || undefined;
  return {
    objection: all('objection'),
    question: all('question'),
    toModel: all('toModel'),
    toPerson: all('toPerson'),
  };
}

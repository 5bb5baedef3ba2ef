import { type ChildProcess, fork, spawn } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { distFile } from '../../support/installation.js';
import type { HookEvent } from '../hooks/event.js';
import { STARTING } from './address.js';
import { connect, type Connection, type Response, working } from './client.js';

/** A resident process listens before it loads anything, so this is ample on a loaded machine too. */
const START_LIMIT = 5000;
const POLL = 15;

/** Whether this hook is the one to start the process. A turn that its taker never used is given up in time. */
function takeTurn(marker: string): boolean {
  if (mkdirSync(marker, { recursive: true }) !== undefined) return true;
  const taken = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  if (Math.abs(Date.now() - taken) > START_LIMIT) rmSync(marker, { recursive: true, force: true });
  return false;
}

/** Starts the resident process, or waits for the hook that is starting it. Undefined if it does not come up. */
export async function launch(
  root: string,
  folder: string,
  addressFile: string,
): Promise<Connection | undefined> {
  const marker = join(folder, STARTING);
  const limit = Date.now() + START_LIMIT;
  let child: ChildProcess | undefined;
  let died = false;
  let holdsTurn = false;
  try {
    while (!died && Date.now() < limit) {
      holdsTurn ||= takeTurn(marker);
      const connection = await connect(folder, addressFile);
      if (connection !== undefined) return connection;
      if (holdsTurn && child === undefined) {
        const options = { cwd: folder, detached: true, stdio: 'ignore', windowsHide: true } as const;
        child = spawn(process.execPath, [distFile('resident.js'), root, addressFile], options);
        for (const ending of ['exit', 'error']) child.on(ending, () => (died = true));
        child.unref();
      }
      await sleep(POLL);
    }
    return undefined;
  } finally {
    if (holdsTurn) rmSync(marker, { recursive: true, force: true });
  }
}

/** Answers in a child process, which unlike this one can crash or be stopped at the deadline. */
export function answerAlone(root: string, event: HookEvent): Promise<Response> {
  const child = fork(distFile('alone.js'), [root], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  if (child.pid !== undefined) working.add(child.pid);
  return new Promise<Response>((resolve) => {
    child.on('message', (response) => resolve(response as Response));
    child.on('error', (error) => resolve({ error: error.message }));
    child.on('close', (status, signal) => resolve({ error: `The check crashed (${signal ?? status}).` }));
    child.send(event);
  }).finally(() => working.delete(child.pid ?? 0));
}

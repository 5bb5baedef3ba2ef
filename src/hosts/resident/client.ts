import { createConnection, type Socket } from 'node:net';
import { checkoutFolder } from '../../support/user-state.js';
import type { Answer, HookEvent } from '../hooks/event.js';
import { addressFileName, readAddress } from './address.js';

export type Request = { readonly event: HookEvent } | { readonly stop: true };
export type Response = { readonly answer: Answer } | { readonly error: string };

export interface Connection {
  readonly socket: Socket;
  readonly pid: number;
}

/** The processes that are working for this hook, to be ended if they pass its deadline. */
export const working = new Set<number>();

/** Connects to the process that an address file names, if it is listening. Changes the working directory. */
export function connect(folder: string, name: string): Promise<Connection | undefined> {
  process.chdir(folder);
  const resident = readAddress(name);
  if (resident === undefined) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const socket = createConnection(resident.address);
    socket.on('connect', () => resolve({ socket, pid: resident.pid })).on('error', () => resolve(undefined));
  });
}

/** Sends one line and reads one. Undefined if the connection ends first. */
export function exchange({ socket, pid }: Connection, request: Request): Promise<Response | undefined> {
  working.add(pid);
  return new Promise<Response | undefined>((resolve) => {
    const chunks: Buffer[] = [];
    socket.on('close', () => resolve(undefined));
    socket.on('data', (chunk) => {
      chunks.push(chunk);
      if (chunk.at(-1) === 0x0a) resolve(JSON.parse(Buffer.concat(chunks).toString()) as Response);
    });
    socket.write(`${JSON.stringify(request)}\n`);
  }).finally(() => working.delete(pid));
}

/** Has a checkout's resident process answer an event or, failing that, a process of this hook's own. */
export async function consult(root: string, event: HookEvent): Promise<Answer> {
  const folder = checkoutFolder(root);
  let response: Response | undefined;
  if (process.env.PREWRITE_RESIDENT !== 'off') {
    const name = addressFileName();
    const connection =
      (await connect(folder, name)) ?? (await (await import('./launch.js')).launch(root, folder, name));
    response = connection && (await exchange(connection, { event }));
  }
  response ??= await (await import('./launch.js')).answerAlone(root, event);
  if ('error' in response) throw new Error(response.error);
  return response.answer;
}

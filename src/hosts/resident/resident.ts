// The resident process of one checkout. Its working directory is the checkout's folder in the state home.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { cacheCompiledCode } from '../../support/compile-cache.js';
import { durationFrom } from '../../support/environment.js';
import { memoryLimit } from '../../support/memory-limit.js';
import { busyFileName, readAddress, type ResidentAddress } from './address.js';
import type { Request, Response } from './client.js';
import { EventQueue } from './event-queue.js';

const [root = '', addressFile = ''] = process.argv.slice(2);
const IDLE_LIMIT = durationFrom('PREWRITE_IDLE_SECONDS', 30 * 60);
const POLL_INTERVAL = Math.min(1000, IDLE_LIMIT);
const LONGEST_EVENT = 60 * 60 * 1000;

cacheCompiledCode();

const token = randomBytes(12).toString('hex');
const resident: ResidentAddress = {
  pid: process.pid,
  // Windows has one space of pipe names for all users, so there the name is the secret.
  address: process.platform === 'win32' ? String.raw`\\.\pipe\prewrite-${token}` : `${token}.sock`,
};
const events = new EventQueue(root);
const server = createServer(serve);
const isOverLimit = memoryLimit();
let lastUsed = Date.now();
let underWay = 0;
let leaving = false;

function isPublished(): boolean {
  return readAddress(addressFile)?.address === resident.address;
}

/** Takes the place of any earlier process, dead or of another build. One that is alive sees that, and leaves. */
function publish(): void {
  for (const name of readdirSync('.'))
    if (/\.(card|sock|busy)$/.test(name) && name !== resident.address) rmSync(name, { force: true });
  writeFileSync(token, JSON.stringify(resident));
  renameSync(token, addressFile);
}

/** Tells a hook at its deadline to let the work go on, so that the retry finds it done. */
function showBusy(): void {
  if (underWay > 0 && Date.now() - lastUsed < LONGEST_EVENT && isPublished())
    writeFileSync(busyFileName(process.pid), '');
}

async function leave(): Promise<void> {
  if (leaving) return;
  leaving = true;
  if (isPublished()) rmSync(addressFile, { force: true });
  server.close();
  await events.close().finally(() => process.exit());
}

async function handle(line: string, socket: Socket): Promise<void> {
  const request = JSON.parse(line) as Request;
  // Whoever asked for the stop sees the connection end with the process.
  if ('stop' in request || leaving) return leave();
  if (underWay === 0) lastUsed = Date.now();
  underWay += 1;
  showBusy();
  const response: Response = await events.respond(request.event);
  socket.end(`${JSON.stringify(response)}\n`);
  underWay -= 1;
  if (underWay === 0) rmSync(busyFileName(process.pid), { force: true });
  lastUsed = Date.now();
  // All that it must remember is on disk, so the next event starts a fresh process.
  if (!events.isOpen || isOverLimit(process.memoryUsage.rss())) await leave();
}

function serve(socket: Socket): void {
  const chunks: Buffer[] = [];
  socket.on('error', () => socket.destroy());
  socket.on('data', (chunk) => {
    chunks.push(chunk);
    if (chunk.at(-1) === 0x0a) handle(Buffer.concat(chunks).toString(), socket).catch(() => socket.destroy());
  });
}

function exitIfUnused(): void {
  const isIdle = underWay === 0 && Date.now() - lastUsed > IDLE_LIMIT;
  if (isIdle || !isPublished() || !existsSync(root)) void leave();
}

process.on('SIGTERM', () => void leave());
server.listen(resident.address, () => {
  publish();
  setInterval(exitIfUnused, POLL_INTERVAL);
  setInterval(showBusy, POLL_INTERVAL);
});

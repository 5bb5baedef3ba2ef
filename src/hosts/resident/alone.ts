// The process that answers one event when there is no resident one.
import type { HookEvent } from '../hooks/event.js';
import { Desk } from './desk.js';

const desk = new Desk(process.argv[2] ?? '');

async function answer(event: HookEvent): Promise<void> {
  const response = await desk.respond(event);
  await desk.close();
  process.send?.(response);
}

process.once('message', (event: HookEvent) => void answer(event));
process.once('disconnect', () => process.exit());

// The process that answers one event when there is no resident one.
import type { HookEvent } from '../hooks/event.js';
import { EventQueue } from './event-queue.js';

const events = new EventQueue(process.argv[2] ?? '');

async function answer(event: HookEvent): Promise<void> {
  const response = await events.respond(event);
  await events.close();
  process.send?.(response);
}

process.once('message', (event: HookEvent) => void answer(event));
process.once('disconnect', () => process.exit());

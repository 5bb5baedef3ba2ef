import { createQueue } from '../../support/queue.js';
import { messageOf } from '../../support/errors.js';
import type { HookEvent } from '../hooks/event.js';
import type { HookService } from '../hooks/service.js';
import type { Response } from './client.js';

/** Answers a checkout's events one at a time, loading the gate for the first. */
export class EventQueue {
  readonly #root: string;
  #service: HookService | undefined;
  readonly #inTurn = createQueue();

  constructor(root: string) {
    this.#root = root;
  }

  /** Whether the gate could be loaded. A process that failed to import a module cannot try again. */
  get isOpen(): boolean {
    return this.#service !== undefined;
  }

  respond(event: HookEvent): Promise<Response> {
    return this.#inTurn(async (): Promise<Response> => {
      try {
        this.#service ??= await (await import('../hooks/service.js')).openService(this.#root);
        return { answer: await this.#service.answer(event) };
      } catch (error) {
        return { error: messageOf(error) };
      }
    });
  }

  /** Waits for the events that it has taken. */
  close(): Promise<void> {
    return this.#inTurn(async () => this.#service?.close());
  }
}

import type { AgentEvent } from './events.js';
import { LONGEST_CALL } from './calls.js';
import type { Writer } from './state.js';
import type { Store } from './store.js';

const DOCUMENT = 'background';

/** A run whose commands have returned, and may have left a process that still writes. */
export interface Leftover extends Writer {
  readonly since: number;
  /** One of them was started in the background. Any other command is only watched until the turn ends. */
  readonly isKnown: boolean;
  /** Whether the agent is at work. Between turns, an edit is most likely the user's. */
  isInTurn: boolean;
  /** It names `prewrite approve`, and no approval has been put down to it yet. */
  mayApprove?: boolean;
}

/** Who may be behind a change that no call explains. */
export class Background {
  readonly #store: Store;
  #leftovers: Leftover[];

  constructor(store: Store) {
    this.#store = store;
    const stored = store.load<Leftover[]>(DOCUMENT, Array.isArray) ?? [];
    this.#leftovers = stored.filter(({ since }) => Date.now() - since < LONGEST_CALL);
  }

  get leftovers(): readonly Leftover[] {
    return this.#leftovers;
  }

  /** The run that answers for such a change. With none, the person is only told of it. */
  get suspect(): Leftover | undefined {
    return this.#leftovers.findLast(({ isKnown, isInTurn }) => isKnown && isInTurn);
  }

  /** The run that answers for an approval that nobody typed. Once it waits, a person can approve again. */
  takeApprover(): Leftover | undefined {
    const named = this.#leftovers.find(({ mayApprove }) => mayApprove);
    if (named) named.mayApprove = false;
    return named ?? this.suspect;
  }

  commandEnded(command: Writer & Pick<Leftover, 'mayApprove'>, isKnown: boolean): void {
    const { session, agentId, agentName } = command;
    if (!isKnown && this.#leftovers.some((leftover) => leftover.session === session)) return;
    this.#leftovers = [
      ...this.#leftovers.filter((leftover) => leftover.session !== session),
      {
        session,
        agentId,
        agentName,
        since: Date.now(),
        isKnown,
        isInTurn: true,
        mayApprove: isKnown && command.mayApprove,
      },
    ];
  }

  /** Call it before the changes up to the event are accounted for. */
  hear({ session, moment, isAutomatic }: AgentEvent): void {
    const leftover = this.#leftovers.find((candidate) => candidate.session === session);
    if (!leftover || (moment !== 'prompt' && moment !== 'start')) return;
    // A host wakes its agent when a background command ends.
    if (isAutomatic) leftover.isInTurn = true;
    else this.endTurn(session);
  }

  endTurn(session: string): void {
    for (const leftover of this.#leftovers) if (leftover.session === session) leftover.isInTurn = false;
    this.#leftovers = this.#leftovers.filter(({ isKnown, isInTurn }) => isKnown || isInTurn);
  }

  save(): void {
    this.#store.save(DOCUMENT, this.#leftovers);
  }
}

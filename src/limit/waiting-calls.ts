import type { ApiRequest } from '../http/stage.js';
import { Queue } from './queue.js';

/** Leave to send one request. `ticket` is its room in the shared limit, if there is one. */
export interface Slot {
  sentAt: number;
  ticket: string | undefined;
}

interface WaitingCall {
  request: ApiRequest;
  start(slot: Slot): void;
  fail(reason: unknown): void;
}

interface Line {
  retries: Queue<WaitingCall>;
  firstTries: Queue<WaitingCall>;
  leaveTurns?: () => void;
}

/** The calls that wait to be sent. Workspaces take turns, and within one a retry goes first. */
export class WaitingCalls {
  readonly #lines = new Map<ApiRequest['workspace'], Line>();
  readonly #turns = new Queue<Line>();
  size = 0;

  /** Returns the function that removes the call, which also ends its workspace's turn. */
  add(call: WaitingCall): () => void {
    const { workspace, history } = call.request;
    const line: Line = this.#lines.get(workspace) ?? { retries: new Queue(), firstTries: new Queue() };
    this.#lines.set(workspace, line);
    line.leaveTurns ??= this.#turns.add(line);
    const remove = (history.attempts > 0 ? line.retries : line.firstTries).add(call);
    this.size++;
    return () => {
      this.size--;
      remove();
      line.leaveTurns?.();
      if (line.retries.first ?? line.firstTries.first) line.leaveTurns = this.#turns.add(line);
      else this.#lines.delete(workspace);
    };
  }

  /** The next call of each workspace, in turn. */
  *next(): Generator<WaitingCall> {
    for (const { retries, firstTries } of this.#turns)
      yield (retries.first ?? firstTries.first) as WaitingCall;
  }

  all(): WaitingCall[] {
    return [...this.#turns].flatMap(({ retries, firstTries }) => [...retries, ...firstTries]);
  }
}

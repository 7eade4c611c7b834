import type { Outcome } from '../errors/classes.js';
import type { CallEnd, CallEvent, Emit } from './events.js';
import { History } from './stage.js';

/** The requests and events of one call. `call_end` is its last event. */
export class CallLog {
  /** Absent when nobody listens. */
  readonly emit: ((event: CallEvent) => void) | undefined;
  readonly #startedAt = performance.now();
  readonly #requests: History[] = [];
  #callId: string | undefined;
  #hasEnded = false;

  constructor(emit: Emit | undefined, operation: string, workspace?: string) {
    // A page that was read ahead may still arrive after the end.
    this.emit =
      emit && ((event) => this.#hasEnded || emit({ callId: this.callId, operation, workspace, ...event }));
  }

  get callId(): string {
    this.#callId ??= crypto.randomUUID();
    return this.#callId;
  }

  newRequest(secrets: string[]): History {
    const history = new History(secrets);
    this.#requests.push(history);
    return history;
  }

  end(code: CallEnd['code'], outcome?: Outcome): CallEnd {
    const last = this.#requests.findLast(({ attempts }) => attempts > 0);
    const end = {
      callId: this.callId,
      durationMs: performance.now() - this.#startedAt,
      attempts: this.#requests.reduce((sum, { attempts }) => sum + attempts, 0),
      code,
      outcome,
      status: last?.wire.status,
      traceId: last?.wire.traceId,
    };
    this.emit?.({ type: 'call_end', attempt: last?.attempts ?? 0, ...end });
    this.#hasEnded = true;
    return end;
  }
}

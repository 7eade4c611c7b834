import type { ClientEvent } from '../../index.js';
import { type Messages, QUIET_WAIT_MS } from '../output/messages.js';

const TRANSIENT_FAULTS: Record<string, string> = {
  server_error: 'The service is failing',
  connection: 'The connection is failing',
  timeout: 'The service does not answer in time',
};

const inSeconds = (ms: number): string => `${Math.ceil(ms / 1000)} s`;

/** Follows one client, and says what each long wait is for. */
export class Waits {
  readonly #messages: Messages;
  readonly #capText: string;
  /** Ends the wait for each call's reply. */
  readonly #awaited = new Map<string, () => void>();
  /** When the present run of failures and 429s began. */
  #troubleSince: number | undefined;
  #hasToldOfCap = false;

  constructor(messages: Messages, hasOwnCap: boolean) {
    this.#messages = messages;
    const cap = hasOwnCap ? '--rate-limit' : 'the rate limit';
    this.#capText = `Waiting to stay under ${cap}. The run will pause like this as often as it must.`;
  }

  onCapWait(waitMs: number): void {
    if (waitMs <= QUIET_WAIT_MS || this.#hasToldOfCap) return;
    this.#hasToldOfCap = true;
    this.#messages.tell(this.#capText);
  }

  onEvent(event: ClientEvent): void {
    if (event.type === 'token_refresh') return;
    if (['request', 'response', 'retry', 'call_end'].includes(event.type)) {
      this.#awaited.get(event.callId)?.();
      this.#awaited.delete(event.callId);
    }
    switch (event.type) {
      case 'request': {
        const text = `Waiting for the service to answer ${event.operation}.`;
        this.#awaited.set(event.callId, this.#messages.beginWait(text, 'slow reply'));
        break;
      }
      case 'response':
        if (event.status < 500 && ![408, 429].includes(event.status)) this.#troubleSince = undefined;
        break;
      case 'rate_limit_pause':
        if (this.#isLong(event.waitMs))
          this.#messages.remind(
            `Waiting ${inSeconds(event.waitMs)}, because the service's rate limit was reached (429).`,
            'pause',
          );
        break;
      case 'retry':
        this.#onFault(
          event.reason,
          event.status,
          event.waitMs,
          `Trying again in ${inSeconds(event.waitMs)}.`,
        );
        break;
      case 'call_end':
        this.#onFault(event.code, event.status, 0, 'A job over many customers waits up to 5 minutes for it.');
        break;
      case 'limiter_unavailable':
        this.#messages.remind(`Warning: Redis: ${event.message}`, 'limiter');
    }
  }

  #onFault(code: string | undefined, status: number | undefined, waitMs: number, next: string): void {
    const fault = TRANSIENT_FAULTS[code ?? ''];
    if (fault && this.#isLong(waitMs))
      this.#messages.remind(`${fault}${status ? ` (${status})` : ''}. ${next}`, 'outage');
  }

  /** Short waits count together while nothing gets through between them. */
  #isLong(waitMs: number): boolean {
    const now = performance.now();
    this.#troubleSince ??= now;
    return now + waitMs - this.#troubleSince > QUIET_WAIT_MS;
  }
}

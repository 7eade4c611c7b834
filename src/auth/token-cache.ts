import type { Emit } from '../http/events.js';
import { SharedWork } from './shared-work.js';
import type { Renew, Token } from './token-request.js';
import type { TokenSource } from './token-source.js';

/** The token for client credentials: fetched when first needed, once for all who wait. */
export class TokenCache implements TokenSource {
  readonly #renewal = new SharedWork((signal) => this.#renew(signal));
  /** `replacedAt` is when it took the place of a refused token, if it did. */
  #held: (Token & { replacedAt: number }) | undefined;
  #refused: string | undefined;
  #lastFromStore: string | undefined;
  #lastAcceptedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly renew: Renew,
    private readonly emit: Emit | undefined,
  ) {}

  prepare(signal: AbortSignal | undefined): Promise<string> | undefined {
    return this.#fresh ? undefined : this.#renewal.join(signal);
  }

  get(signal: AbortSignal | undefined): string | Promise<string> {
    return this.#fresh ?? this.#renewal.join(signal);
  }

  accepted(): void {
    this.#lastAcceptedAt = performance.now();
  }

  refused(token: string, count: number, callStartedAt: number): boolean {
    // A replacement from the store may be as dead as the token before it, so it is not the one refresh.
    if (count > (token === this.#lastFromStore ? 2 : 1)) return false;
    const held = this.#held;
    if (held?.accessToken !== token) return true;

    // The refresh happened while this call queued, and nothing has worked since: another will not help.
    const freshTokenWasRefused =
      held.source === 'service' && held.replacedAt > callStartedAt && this.#lastAcceptedAt < callStartedAt;
    if (freshTokenWasRefused) return false;
    this.#refused = token;
    this.#held = undefined;
    return true;
  }

  get #fresh(): string | undefined {
    return this.#held && Date.now() < this.#held.renewAt ? this.#held.accessToken : undefined;
  }

  async #renew(signal: AbortSignal): Promise<string> {
    const token = await this.renew(signal, this.#refused);
    const { source } = token;
    if (source === 'store') this.#lastFromStore = token.accessToken;
    this.#held = { ...token, replacedAt: this.#refused ? performance.now() : 0 };
    this.#refused = undefined;
    this.emit?.({ type: 'token_refresh', source, renewInMs: token.renewAt - Date.now() });
    return token.accessToken;
  }
}

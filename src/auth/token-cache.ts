import type { Emit } from '../http/events.js';
import { SharedWork } from './shared-work.js';
import type { Token } from './token-request.js';
import type { TokenSource } from './token-source.js';
import type { StoredToken } from './token-store.js';

interface HeldToken extends Token {
  source: 'service' | 'store';
  /** When it took the place of a refused token, if it did. */
  replacedAt: number | undefined;
}

/** The token for client credentials: fetched when first needed, once for all who wait. */
export class TokenCache implements TokenSource {
  readonly #renewal = new SharedWork((signal) => this.#renew(signal));
  #held: HeldToken | undefined;
  #refused: HeldToken | undefined;
  #lastFromStore: string | undefined;
  #lastAcceptedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly request: (signal: AbortSignal) => Promise<Token>,
    private readonly stored: StoredToken | undefined,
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
      held.source === 'service' &&
      (held.replacedAt ?? 0) > callStartedAt &&
      this.#lastAcceptedAt < callStartedAt;
    if (freshTokenWasRefused) return false;
    this.#refused = held;
    this.#held = undefined;
    return true;
  }

  get #fresh(): string | undefined {
    return this.#held && Date.now() < this.#held.renewAt ? this.#held.accessToken : undefined;
  }

  async #renew(signal: AbortSignal): Promise<string> {
    const refused = this.#refused;
    // When the store's replacement was refused too, its next one is not worth a try.
    const distrustsStore =
      refused?.source === 'store' && (refused.replacedAt ?? -Infinity) > this.#lastAcceptedAt;
    const isUsable = ({ accessToken }: Token): boolean =>
      !distrustsStore && accessToken !== refused?.accessToken;
    const fetch = (): Promise<Token> => this.request(signal);
    const { token, source } = this.stored
      ? await this.stored.readOrFetch(isUsable, fetch, signal)
      : { token: await fetch(), source: 'service' as const };

    if (source === 'store') this.#lastFromStore = token.accessToken;
    this.#held = { ...token, source, replacedAt: refused && performance.now() };
    this.#refused = undefined;
    this.emit?.({ type: 'token_refresh', source, renewInMs: token.renewAt - Date.now() });
    return token.accessToken;
  }
}

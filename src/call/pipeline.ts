// The order of the stages. A request goes down a list, and its reply comes back up.
import { authorize, awaitToken } from '../auth/stages.js';
import { TokenCache } from '../auth/token-cache.js';
import { type Credentials, type Renew, requestToken } from '../auth/token-request.js';
import { type AccessToken, callerTokens } from '../auth/token-source.js';
import { type TokenStore, throughStore } from '../auth/token-store.js';
import type { ClientEvent, Emit } from '../http/events.js';
import { observe } from '../http/observe.js';
import { rejectFailure } from '../http/reject-failure.js';
import { retry } from '../http/retry.js';
import { type SendSettings, send } from '../http/send.js';
import { chain, type Send } from '../http/stage.js';
import { Gate } from '../limit/gate.js';
import { type Limiter, openLimiter, type RateLimit } from '../limit/limiter.js';
import { limit } from '../limit/stage.js';
import type { Region } from '../regions.js';

/** The client's options, checked and with their defaults. */
export interface Settings extends SendSettings {
  region: Region | undefined;
  auth: Credentials | AccessToken;
  tokenStore?: TokenStore | undefined;
  maxRetries: number;
  retryDelayMs: number;
  maxRateLimitWaitMs: number;
  maxConcurrency: number;
  rateLimit?: RateLimit | undefined;
  limiter?: Limiter | undefined;
  responseValidation: 'throw' | 'warn';
  readOnly: boolean;
  onEvent?: ((event: ClientEvent) => void) | undefined;
}

export function buildPipeline(settings: Settings, emit: Emit | undefined): Send {
  const { auth, baseUrl, tokenStore, limiter, maxRateLimitWaitMs } = settings;
  const clientId = typeof auth === 'object' ? auth.clientId : undefined;
  const gate = new Gate(settings, limiter && openLimiter(limiter, baseUrl, clientId));
  // Token requests have their own, since the calls that wait for a token may hold every slot.
  const tokenGate = new Gate({ maxConcurrency: Number.POSITIVE_INFINITY, maxRateLimitWaitMs });

  const token = chain([retry(settings), limit(tokenGate), rejectFailure, observe], send(settings));
  function cacheFor(credentials: Credentials): TokenCache {
    const fetch: Renew = (signal) => requestToken(credentials, token, emit, signal);
    return new TokenCache(tokenStore ? throughStore(tokenStore, baseUrl, credentials, fetch) : fetch, emit);
  }
  const tokens = typeof auth === 'object' ? cacheFor(auth) : callerTokens(auth, settings.timeoutMs);

  return chain(
    [retry(settings), awaitToken(tokens), limit(gate), authorize(tokens), rejectFailure, observe],
    send(settings),
  );
}

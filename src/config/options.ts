import * as z from 'zod';
import type { TokenStore } from '../auth/token-store.js';
import { MAX_TIMER_MS, TimeoutMs } from '../call/call-options.js';
import type { Settings } from '../call/pipeline.js';
import { ConfigurationError } from '../errors/classes.js';
import { type Message, optionName, words } from '../errors/words.js';
import type { ClientEvent } from '../http/events.js';
import type { Fetch } from '../http/fetch-with-ky.js';
import { isLimiter, type Limiter } from '../limit/limiter.js';
import { REGIONS } from '../regions.js';
import { checkSetting } from '../schema/check.js';
import { isLoopback } from '../schema/loopback.js';
import { Count, callback, HeaderValue, hasMethods, strictObject } from '../schema/validation.js';

const Credential = z.string().regex(/\S/, 'must not be empty');

const ClientOptions = strictObject({
  /** Where your tenant is. Give this or `baseUrl`; there is no default. */
  region: z.enum(['us', 'ca', 'de']).optional(),
  /** For a gateway or a mock. It may have a path, and must be https unless it is loopback. */
  baseUrl: z.string().optional(),
  /**
   * With `clientSecret`. The token is fetched at the first call, renewed shortly before it expires, and once after a
   * 401. If the early renewal fails, the old token is used until it expires.
   */
  clientId: Credential.optional(),
  clientSecret: Credential.optional(),
  /** The token's audience. The default is the base URL. */
  audience: Credential.optional(),
  /** Instead of credentials: a token, or a function that is asked for one before every request. */
  accessToken: z
    .union([HeaderValue, callback<() => string | Promise<string>>()], 'must be a string or a function')
    .optional(),
  /**
   * Lets processes share one token, which it holds encrypted under the secret. With `fileStore` or `redisStore`, processes that
   * start together fetch one token, and the others wait up to 10 s for it. With Keyv or a `Map`, each may fetch its
   * own. A store that fails or takes more than a second costs a token request, not the call.
   */
  tokenStore: z
    .custom<TokenStore>(
      (store) => hasMethods(store, 'get', 'set', 'delete'),
      'must have get, set and delete methods',
    )
    .optional(),
  /** The workspace that calls act on. Every method but `subscriptions.bundleInfo` needs one. */
  workspace: HeaderValue.optional(),
  /** Carries every request, the token's too. The default is the global one, looked up at each call. */
  fetch: callback<Fetch>().optional(),
  /**
   * For one attempt, body included. Time in the queue does not count. The default is 30,000. Node's own `fetch`
   * gives up after five silent minutes: for longer, pass undici's with a higher `headersTimeout` and `bodyTimeout`.
   */
  timeoutMs: TimeoutMs.default(30_000),
  /** For network faults and 5xx. The default is 3. */
  maxRetries: Count.default(3),
  /**
   * The wait before the first retry, which doubles up to 32 times this, less up to half as jitter. The default is
   * 250. A longer `Retry-After` is honoured, up to a minute.
   */
  retryDelayMs: z.number().gte(0).lte(60_000).default(250),
  /**
   * The longest that a call stays in 429 pauses while nothing gets through. The default is 300,000. A pause lasts
   * `X-Rate-Limit-Retry-After-Seconds`, or else `Retry-After`, or else a backoff from 1 s to 30 s, and 0 counts as 1
   * s. Waiting for `rateLimit` does not count.
   *
   * A single wait longer than this is not remembered, so the next call asks the service again. It fails that
   * workspace's queued calls at once, and all queued calls if the next workspace gets the same answer.
   */
  maxRateLimitWaitMs: z.number().gte(0).lte(MAX_TIMER_MS).default(300_000),
  /**
   * A cap that the client keeps by itself: at most `limit` requests in any `windowMs`, over all workspaces. Retries
   * count, and token requests do not. Waiting for it emits no event.
   *
   * The client cannot see when a request arrives, so each counts until `windowMs` after its reply. With replies of
   * 200 ms, a cap of 10 in 1,000 ms gives about 8 a second.
   */
  rateLimit: strictObject({
    limit: z.int().gte(1).lte(1_000_000),
    windowMs: z.number().gte(1).lte(MAX_TIMER_MS),
  }).optional(),
  /** Shares `rateLimit` and the 429 pause between processes. Use `redisLimiter(redis)`. */
  limiter: z
    .custom<Limiter>(isLimiter, "must be redisLimiter(redis), from 'workspace-security-sdk/stores'")
    .optional(),
  /** Requests in flight, over all workspaces. The default is 16. */
  maxConcurrency: z.int().gte(1).default(16),
  /** After decompression. The default is 64 MiB. */
  maxResponseBytes: z
    .int()
    .gte(1)
    .default(64 * 1024 * 1024),
  /** With `warn`, a reply of the wrong shape is returned, and only a `schema_mismatch` event tells. */
  responseValidation: z.enum(['throw', 'warn']).default('throw'),
  /** Refuses every operation that has an effect, before sending. */
  readOnly: z.boolean().default(false),
  /** For logs and metrics. A listener that throws breaks nothing. */
  onEvent: callback<(event: ClientEvent) => void>().optional(),
});
export interface ClientOptions extends z.input<typeof ClientOptions> {}

function refuse(text: Message): never {
  throw new ConfigurationError(words`SecurityApiClient: ${text}`, { operation: 'SecurityApiClient' });
}

const REGION = optionName('region');
const BASE_URL = optionName('baseUrl');
const CREDENTIALS = words`${optionName('clientId')} and ${optionName('clientSecret')}`;

export const checkWorkspace = (id: unknown): string =>
  checkSetting('SecurityApiClient', HeaderValue, id, 'the workspace id for forWorkspace()');

export function resolveOptions(options: unknown): { settings: Settings; workspace: string | undefined } {
  const parsed = checkSetting('SecurityApiClient', ClientOptions, options);
  const {
    region,
    baseUrl: givenUrl,
    clientId,
    clientSecret,
    audience,
    accessToken,
    workspace,
    ...rest
  } = parsed;

  if (region && givenUrl !== undefined) refuse(words`give ${REGION} or ${BASE_URL}, not both.`);
  const baseUrl = region
    ? REGIONS[region]
    : checkBaseUrl(givenUrl ?? refuse(words`give ${REGION} (us, ca or de) or ${BASE_URL}.`));

  if (accessToken && (clientId || clientSecret))
    refuse(words`give accessToken, or ${CREDENTIALS}, not both.`);
  const missing = (name: string): never =>
    refuse(words`${optionName(name)} is missing. Give both ${CREDENTIALS}.`);
  const auth = accessToken ?? {
    clientId: clientId ?? missing('clientId'),
    clientSecret: clientSecret ?? missing('clientSecret'),
    audience: audience ?? baseUrl,
  };
  return { settings: { ...rest, baseUrl, region, auth }, workspace };
}

function checkBaseUrl(text: string): string {
  let url: URL;
  try {
    // Not URL.canParse, which Jest's jsdom lacks.
    url = new URL(text);
  } catch {
    refuse(words`${BASE_URL} must be a whole URL, starting with https://.`);
  }
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    refuse(
      words`${BASE_URL} must use https unless it is loopback, so that credentials are not sent in the clear.`,
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    refuse(words`${BASE_URL} must not hold a user name, password, query or fragment.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

import * as z from 'zod';
import { AuthenticationError, ResponseValidationError } from '../errors/classes.js';
import { REDACTED } from '../errors/redact.js';
import { option, optionName, words, wordsOf } from '../errors/words.js';
import { CallLog } from '../http/call-log.js';
import type { Emit } from '../http/events.js';
import { Fault } from '../http/fault.js';
import { decodeBody, type Reply } from '../http/reply.js';
import type { Send } from '../http/stage.js';
import { describeIssues, HeaderValue, validate } from '../schema/validation.js';

export interface Credentials {
  clientId: string;
  clientSecret: string;
  audience: string;
}

export interface Token {
  accessToken: string;
  /** By this machine's clock, counted from receipt, so a wrong clock does no harm. */
  renewAt: number;
  source: 'service' | 'store';
}

/** Gets a token other than the one that was `refused`. */
export type Renew = (signal: AbortSignal, refused?: string) => Promise<Token>;

const TokenReply = z.looseObject({
  access_token: HeaderValue,
  // With no plausible lifetime, a 401 tells us if an hour was too long.
  expires_in: z.coerce
    .number()
    .positive()
    .max(365 * 86_400)
    .catch(3600),
});

// A token is renewed in the last fifth of its life, or its last five minutes.
const EARLY_SHARE = 1 / 5;
const MAX_EARLY_S = 300;

/** Fetches a token. It serves many calls, so to `onEvent` it is a call of its own. */
export async function requestToken(
  { clientId, clientSecret, audience }: Credentials,
  send: Send,
  emit: Emit | undefined,
  signal: AbortSignal,
): Promise<Token> {
  const grant = { client_id: clientId, client_secret: clientSecret, audience };
  const body = JSON.stringify({ ...grant, grant_type: 'client_credentials' });
  const log = new CallLog(emit, 'auth.token');
  const history = log.newRequest([clientSecret, clientSecret.trim()]);
  const request = { method: 'POST', path: '/oauth/token', body, repeatable: true, history, emit: log.emit };
  try {
    const token = tokenIn(await send({ ...request, signal, wireSignal: signal }));
    if (emit) log.end(undefined);
    return token;
  } catch (error) {
    const fault =
      error instanceof Fault && asTokenFault(error, history.attempts, { clientId, clientSecret, audience });
    if (emit) log.end(fault ? fault.code : signal.aborted ? 'aborted' : 'other');
    throw fault || error;
  }
}

function tokenIn({ text, status, traceId }: Reply): Token {
  const checked = validate(TokenReply, decodeBody(text));
  if (checked.issues) {
    const { issues } = checked;
    const message = `${describeIssues(issues, 'the reply')} Check region or baseUrl.`;
    // Any part of this body may be the token.
    throw new Fault(ResponseValidationError, message, { issues, body: REDACTED, status, traceId });
  }

  const { access_token: accessToken, expires_in: seconds } = checked.data;
  return {
    accessToken,
    source: 'service',
    renewAt: Date.now() + (seconds - Math.min(seconds * EARLY_SHARE, MAX_EARLY_S)) * 1000,
  };
}

/** The token request has had its retries, so this fault gets none. */
function asTokenFault(fault: Fault, attempts: number, credentials: Credentials): Fault {
  const { errorClass, details } = fault;
  const text = words`could not get a token: ${wordsOf(fault)}`;
  if (![400, 401, 403].includes(details.status ?? 0))
    return new Fault(errorClass, text, { ...details, attempts });

  const [padded] = Object.entries(credentials).find(([, value]) => value !== value.trim()) ?? [];
  const advice = padded
    ? words`${optionName(padded)} begins or ends with a newline or a space, as text read from a file often does. Trim it.`
    : words`Check ${optionName('clientId')}, ${optionName('clientSecret')} and ${optionName('region')}; some tenants need ${option('audience')}.`;
  return new Fault(AuthenticationError, words`${text} ${advice}`, { ...details, attempts });
}

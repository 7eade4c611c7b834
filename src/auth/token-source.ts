import { within } from '../async/abort.js';
import { AuthenticationError, ConfigurationError, TimeoutError } from '../errors/classes.js';
import { redactText } from '../errors/redact.js';
import { Fault } from '../http/fault.js';
import { clip, describeIssues, HeaderValue, validate } from '../schema/validation.js';

export interface TokenSource {
  /** Gives a promise only if there is no token yet. */
  prepare?(signal: AbortSignal | undefined): Promise<unknown> | undefined;
  get(signal: AbortSignal | undefined): string | Promise<string>;
  /** The service answered something other than 401. */
  accepted?(): void;
  /** The service answered 401 to a call for the `count`th time. Returns whether to try another token. */
  refused(token: string, count: number, callStartedAt: number): boolean;
}

export type AccessToken = string | (() => string | Promise<string>);

/** Tokens that the caller manages. A function is asked before every attempt, and does its own caching. */
export function callerTokens(accessToken: AccessToken, timeoutMs: number): TokenSource {
  if (typeof accessToken === 'string') return { get: () => accessToken, refused: () => false };

  const ask = async (): Promise<string> => {
    let token: unknown;
    try {
      token = await accessToken();
    } catch (error) {
      const reason = clip(redactText(error instanceof Error ? error.message : 'not an Error', []));
      throw new Fault(AuthenticationError, `the accessToken function threw (${reason}).`);
    }
    const checked = validate(HeaderValue, token);
    if (!checked.issues) return checked.data;
    throw new Fault(
      ConfigurationError,
      describeIssues(checked.issues, 'the result of the accessToken function'),
    );
  };
  const late = (): never => {
    throw new Fault(TimeoutError, `the accessToken function gave nothing within ${timeoutMs / 1000} s.`);
  };
  return { get: (signal) => within(timeoutMs, ask(), late, signal), refused: (_, count) => count === 1 };
}

import { option, words } from '../errors/words.js';
import { Fault } from '../http/fault.js';
import type { Stage } from '../http/stage.js';
import type { TokenSource } from './token-source.js';

/** Waits for a token before the call queues, so that one failed token request answers every waiting call. */
export const awaitToken =
  (tokens: TokenSource): Stage =>
  (request, next) =>
    tokens.prepare?.(request.signal)?.then(() => next(request)) ?? next(request);

/** Takes the token at the last moment, as it may have ended in the queue, and replaces one that is refused. */
export const authorize =
  (tokens: TokenSource): Stage =>
  async (request, next) => {
    const { history, signal } = request;
    const token = await tokens.get(signal);
    history.token = token;
    if (!history.secrets.includes(token)) history.secrets.push(token);
    try {
      const reply = await next(request);
      tokens.accepted?.();
      return reply;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const { status } = error.details;
      if (status === 403) error.addAdvice('Check that these credentials reach this workspace.');
      if (status === 401) {
        error.addAdvice(words`Check the credentials, the region and ${option('audience')}.`);
        error.retryIsFree = tokens.refused(token, ++history.refusedTokens, history.startedAt);
      } else if (status) tokens.accepted?.();
      throw error;
    }
  };

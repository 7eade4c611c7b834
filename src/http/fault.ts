import type { ErrorDetails, SecurityApiError } from '../errors/classes.js';
import { type Message, withWords, words, wordsOf } from '../errors/words.js';

export type ErrorClass = new (message: Message, details?: ErrorDetails) => SecurityApiError;

/**
 * A failure that does not yet belong to a call. One failed token request, for example, fails many
 * calls, and each makes its own public error from it.
 */
export class Fault extends Error {
  /** It happened on the way to the service or there, and may pass. */
  readonly transient: boolean;
  /** A stage has removed the cause, with a pause or a new token, so a retry does not count towards `maxRetries`. */
  retryIsFree = false;
  /** From a 429's `X-Rate-Limit-Limit`. */
  statedLimit: number | undefined;

  constructor(
    readonly errorClass: ErrorClass,
    message: Message,
    readonly details: ErrorDetails = {},
    { transient = false } = {},
  ) {
    super(String(message));
    withWords(this, message);
    this.transient = transient;
  }

  get code(): SecurityApiError['code'] {
    return new this.errorClass('').code;
  }

  addAdvice(advice: Message): void {
    const message = words`${wordsOf(this)} ${advice}`;
    withWords(this, message).message = String(message);
  }
}

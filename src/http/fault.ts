import type { ErrorDetails, SecurityApiError } from '../errors/classes.js';

export type ErrorClass = new (message: string, details?: ErrorDetails) => SecurityApiError;

/**
 * A failure that does not yet belong to a call. One failed token request, for example, fails many
 * calls, and each makes its own public error from it.
 */
export class Fault extends Error {
  /** It happened on the way to the service or there, and may pass. */
  readonly transient: boolean;
  /** A stage has removed the cause, with a pause or a new token. */
  cured = false;

  constructor(
    readonly errorClass: ErrorClass,
    message: string,
    readonly details: ErrorDetails = {},
    { transient = false } = {},
  ) {
    super(message);
    this.transient = transient;
  }

  get code(): SecurityApiError['code'] {
    return new this.errorClass('').code;
  }
}

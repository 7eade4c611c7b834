import type { Problem } from './problem.js';
import { type Message, withWords } from './words.js';

/** What became of a write that failed. After `unknown`, read the state before you send it again. */
export type Outcome = 'not_applied' | 'unknown' | 'applied';

/** One broken rule: where it is, and what is wrong. */
export interface Issue {
  readonly path: readonly (string | number)[];
  readonly message: string;
}

/** Where each user stood when `users.add` failed. */
export interface AddProgress {
  readonly added: readonly { email: string; name?: string | undefined }[];
  /** Sent without a clear answer: these may or may not exist. */
  readonly uncertain: AddProgress['added'];
  readonly notAdded: AddProgress['added'];
}

type ApiErrorCode =
  | 'api_error'
  | 'bad_request'
  | 'authentication'
  | 'permission_denied'
  | 'not_found'
  | 'rate_limit'
  | 'server_error';

/** The `code` of every error. Later releases may add codes, so give a `switch` a default. */
export type ErrorCode =
  | ApiErrorCode
  | 'configuration'
  | 'input_validation'
  | 'read_only'
  | 'connection'
  | 'timeout'
  | 'response_validation'
  | 'response_too_large'
  | 'pagination'
  | 'device_not_licensed'
  | 'webhook_verification';

export interface ErrorDetails {
  operation?: string | undefined;
  workspace?: string | undefined;
  status?: number | undefined;
  traceId?: string | undefined;
  problem?: Problem | undefined;
  attempts?: number | undefined;
  outcome?: Outcome | undefined;
  progress?: AddProgress | undefined;
  issues?: readonly Issue[] | undefined;
  body?: unknown;
  retryAfterMs?: number | undefined;
  cause?: unknown;
}

const brandOf = (name: string): symbol => Symbol.for(`workspace-security-sdk.${name}`);

/** Each entry point and module format has its own copy of these classes, so `instanceof` goes by brand. */
export function brand(type: { prototype: Error }, name: string): void {
  Object.defineProperties(type.prototype, {
    name: { value: name, writable: true, configurable: true },
    [brandOf(name)]: { value: true },
  });
}

/** The base of every error that the SDK raises. An abort rejects with the signal's own reason instead. */
export abstract class SecurityApiError extends Error {
  abstract readonly code: ErrorCode;
  /** The method that failed, such as `users.add`. */
  declare readonly operation?: string;
  declare readonly workspace?: string;
  /** The HTTP status, if a reply came. */
  declare readonly status?: number;
  /** Quote this to the service's support. */
  declare readonly traceId?: string;
  declare readonly problem?: Problem;
  /** How many times the request was tried. */
  declare readonly attempts?: number;
  /** On writes only: whether the service made the change. */
  declare readonly outcome?: Outcome;
  /** On `users.add` only: who was added and who was not. */
  declare readonly progress?: AddProgress;

  constructor(message: Message, { cause, ...details }: ErrorDetails = {}) {
    super(String(message), cause === undefined ? undefined : { cause });
    withWords(this, message);
    Object.assign(
      this,
      Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined)),
    );
  }

  /** Keeps the name and message, which `JSON.stringify` drops from other errors. */
  toJSON(): Record<string, unknown> {
    return { ...Object.fromEntries(Object.entries(this)), name: this.name, message: this.message };
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass to the right of instanceof
    const { prototype } = this;
    const ownBrand = brandOf(prototype.name);
    return Object.hasOwn(prototype, ownBrand)
      ? ownBrand in Object(value)
      : Object.prototype.isPrototypeOf.call(prototype, value as object);
  }

  static {
    brand(SecurityApiError, 'SecurityApiError');
  }
}

/** An option is missing or wrong. The message names it. */
export class ConfigurationError extends SecurityApiError {
  readonly code = 'configuration' as const;
  static {
    brand(ConfigurationError, 'ConfigurationError');
  }
}

/** An argument breaks a rule, so nothing was changed. */
export class InputValidationError extends SecurityApiError {
  readonly code = 'input_validation' as const;
  declare readonly issues: readonly Issue[];
  static {
    brand(InputValidationError, 'InputValidationError');
  }
}

/** A client with `readOnly: true` was asked to change something. */
export class ReadOnlyError extends SecurityApiError {
  readonly code = 'read_only' as const;
  static {
    brand(ReadOnlyError, 'ReadOnlyError');
  }
}

/** The service did not answer with success. Statuses without a subclass, such as redirects, use this class. */
export class ApiError extends SecurityApiError {
  readonly code: ApiErrorCode = 'api_error';
  static {
    brand(ApiError, 'ApiError');
  }
}

/** 400: the service refused the input. */
export class BadRequestError extends ApiError {
  override readonly code = 'bad_request' as const;
  declare readonly status: number;
  static {
    brand(BadRequestError, 'BadRequestError');
  }
}

/**
 * No token could be had for the credentials, or the service refused a fresh one. It may have no `status`, since your
 * `accessToken` function can be the cause.
 */
export class AuthenticationError extends ApiError {
  override readonly code = 'authentication' as const;
  static {
    brand(AuthenticationError, 'AuthenticationError');
  }
}

/** 403: the credentials do not reach this workspace or operation. */
export class PermissionDeniedError extends ApiError {
  override readonly code = 'permission_denied' as const;
  declare readonly status: number;
  static {
    brand(PermissionDeniedError, 'PermissionDeniedError');
  }
}

/** 404. The service does not document what a missing record answers, so it may use another status. */
export class NotFoundError extends ApiError {
  override readonly code = 'not_found' as const;
  declare readonly status: number;
  static {
    brand(NotFoundError, 'NotFoundError');
  }
}

/** Waiting out a 429 would take longer than `maxRateLimitWaitMs`. */
export class RateLimitError extends ApiError {
  override readonly code = 'rate_limit' as const;
  declare readonly status: number;
  /** How long the service still wants to be left alone. */
  declare readonly retryAfterMs: number;
  static {
    brand(RateLimitError, 'RateLimitError');
  }
}

/** 5xx. */
export class ServerError extends ApiError {
  override readonly code = 'server_error' as const;
  declare readonly status: number;
  static {
    brand(ServerError, 'ServerError');
  }
}

/** The connection could not be opened, or broke. */
export class ConnectionError extends SecurityApiError {
  readonly code = 'connection' as const;
  static {
    brand(ConnectionError, 'ConnectionError');
  }
}

/** An attempt, body included, took longer than `timeoutMs`. */
export class TimeoutError extends SecurityApiError {
  readonly code = 'timeout' as const;
  static {
    brand(TimeoutError, 'TimeoutError');
  }
}

/** A successful reply does not have the documented shape. */
export class ResponseValidationError extends SecurityApiError {
  readonly code = 'response_validation' as const;
  declare readonly issues: readonly Issue[];
  /** The reply as it came, parsed if it is JSON, with secrets blanked. */
  declare readonly body: unknown;
  static {
    brand(ResponseValidationError, 'ResponseValidationError');
  }
}

/** A reply is larger than `maxResponseBytes`. */
export class ResponseTooLargeError extends SecurityApiError {
  readonly code = 'response_too_large' as const;
  static {
    brand(ResponseTooLargeError, 'ResponseTooLargeError');
  }
}

/** A list may be incomplete: it changed too fast, or the service's pages do not add up. */
export class PaginationError extends SecurityApiError {
  readonly code = 'pagination' as const;
  static {
    brand(PaginationError, 'PaginationError');
  }
}

/** The service answered a licence request with 200, but left the device unlicensed. */
export class DeviceNotLicensedError extends SecurityApiError {
  readonly code = 'device_not_licensed' as const;
  static {
    brand(DeviceNotLicensedError, 'DeviceNotLicensedError');
  }
}

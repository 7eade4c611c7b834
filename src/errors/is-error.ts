import * as errors from './classes.js';

/** The class that goes with each `code`. */
interface ErrorByCode {
  api_error: errors.ApiError & { readonly code: 'api_error'; readonly status: number };
  bad_request: errors.BadRequestError;
  authentication: errors.AuthenticationError;
  permission_denied: errors.PermissionDeniedError;
  not_found: errors.NotFoundError;
  rate_limit: errors.RateLimitError;
  server_error: errors.ServerError;
  configuration: errors.ConfigurationError;
  input_validation: errors.InputValidationError;
  read_only: errors.ReadOnlyError;
  connection: errors.ConnectionError;
  timeout: errors.TimeoutError;
  response_validation: errors.ResponseValidationError;
  response_too_large: errors.ResponseTooLargeError;
  pagination: errors.PaginationError;
  device_not_licensed: errors.DeviceNotLicensedError;
  webhook_verification: errors.SecurityApiError & { readonly code: 'webhook_verification' };
}

/**
 * Whether `error` is one of the SDK's, with one of `codes` if you give any. Its `code` then narrows its type.
 *
 * @example
 * ```ts
 * if (isSecurityApiError(error, 'rate_limit')) console.log(error.retryAfterMs);
 * ```
 */
export function isSecurityApiError<Code extends errors.ErrorCode = errors.ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is ErrorByCode[Code] {
  return (
    error instanceof errors.SecurityApiError && (codes.length === 0 || codes.includes(error.code as Code))
  );
}

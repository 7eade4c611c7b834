import * as z from 'zod';
import { Call } from '../call/call.js';
import { type CallOptions, QueryParams, QueryText } from '../call/call-options.js';
import type { Scope } from '../call/scope.js';
import { webhookSecrets } from '../errors/redact.js';
import { hasMethods, rule, type Schema, strictObject } from '../schema/validation.js';

const RawRequest = strictObject({
  method: z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']),
  /** From the base URL, such as `/v1/things`. Put ids through `encodeURIComponent`. */
  path: QueryText.regex(
    /^(?:\/(?!(?:\.|%2e){1,2}(?:\/|$))[^/\\?#\s\p{Cc}]+)+\/?$/iu,
    'must look like /v1/things, with no host, query, space, or empty or dot segment',
  ),
  query: QueryParams.optional(),
  /** Sent as JSON. */
  body: z.unknown().optional(),
  schema: z
    .custom<Schema<unknown>>((value) => hasMethods(value, 'safeParse'), 'must be a zod schema')
    .optional(),
  /**
   * `read` and `idempotent` are sent again after any fault, and only `read` passes `readOnly`.
   * The default is `read` for GET and HEAD, and `unsafe` for the rest.
   */
  safety: z.enum(['read', 'idempotent', 'unsafe']).optional(),
}).check(
  rule(({ method, body }) =>
    body !== undefined && isQuery(method)
      ? { path: ['body'], message: `cannot go with ${method}; use query` }
      : undefined,
  ),
);

/** A request to an endpoint that the SDK does not know. */
export type RawRequest<Result = unknown> = Omit<z.input<typeof RawRequest>, 'schema'> & {
  /** A zod schema that checks the reply and gives it its type. */
  schema?: Schema<Result> | undefined;
};

const isQuery = (method: unknown): boolean => method === 'GET' || method === 'HEAD';

export function sendRaw<Result>(
  scope: Scope,
  request: RawRequest<Result>,
  options?: CallOptions,
): Promise<Result> {
  // A webhook's test is the one GET that is known to have an effect.
  const reads = isQuery(request?.method) && !/\/webhooks\/.+\/test\/?$/.test(request.path);
  const safety = request?.safety ?? (reads ? 'read' : 'unsafe');
  return new Call(scope, 'request', safety, options).run((call) => {
    const { method, path, query, body } = call.check(RawRequest, request);
    return call.send(method, path, {
      query,
      body,
      secrets: webhookSecrets(body),
      returns: request.schema,
      usable: () => true,
      isRaw: true,
    });
  });
}

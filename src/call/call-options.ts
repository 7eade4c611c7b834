import * as z from 'zod';
import type { AddProgress } from '../errors/classes.js';
import type { CallEnd } from '../http/events.js';
import { Count, callback, HeaderValue, rule, Signal, strictObject } from '../schema/validation.js';
import { isEncodable, type Query } from './path.js';

/** The longest delay that timers hold. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const TimeoutMs = z.number().gte(1).lte(MAX_TIMER_MS);

export const QueryText = z.string().refine(isEncodable, 'must be well-formed Unicode');
const QueryValue = z.union([QueryText, z.number(), z.boolean()]);
export const QueryParams: z.ZodType<Query, Query> = z.record(
  QueryText,
  z
    .union([QueryValue, z.array(QueryValue)], 'must be a string, number or boolean, or a list of them')
    .optional(),
);

const RESERVED_HEADER = /^(authorization|workspace|host|content-length|transfer-encoding)$/i;
const ExtraHeaders = z.record(z.string(), HeaderValue).check(
  rule((headers) => {
    const name = Object.keys(headers).find(
      (key) => RESERVED_HEADER.test(key) || !/^[\w!#$%&'*+.^`|~-]+$/.test(key),
    );
    if (name === undefined) return;
    return RESERVED_HEADER.test(name)
      ? { path: [name], message: 'is set by the client; use forWorkspace() or the client options' }
      : { path: [], message: 'has a name that HTTP does not allow' };
  }),
);

/** What `onResponse` learns about a successful request. */
export interface ResponseInfo {
  status: number;
  headers: Headers;
  traceId: string | undefined;
}

/** What `onEnd` learns. */
export interface CallResult extends CallEnd {
  /** On `users.add` only: who was added and who was not. */
  progress: AddProgress | undefined;
}

export const CallOptions = strictObject(
  {
    /** Aborts the call wherever it is. It then rejects with the signal's reason. */
    signal: Signal.optional(),
    /** Like `signal`, but a request that is already on its way is left to finish, so that its outcome is known. */
    stopSignal: Signal.optional(),
    /**
     * The limit for one attempt of this call. The token request serves many calls, so it keeps the client's limits.
     */
    timeoutMs: TimeoutMs.optional(),
    /** Retries of this call after network faults and 5xx. It never makes an unsafe write repeat. */
    maxRetries: Count.optional(),
    /** Query parameters that the SDK does not know. They cannot replace one that the method sets, such as `page`. */
    query: QueryParams.optional(),
    /**
     * Extra request headers. They can replace `Accept`, `Content-Type` and `User-Agent`, but cannot set
     * `Authorization`, `Workspace`, `Host`, `Content-Length` or `Transfer-Encoding`.
     */
    headers: ExtraHeaders.optional(),
    /** Receives the status, headers and trace id of each successful request that the call makes. */
    onResponse: callback<(response: ResponseInfo) => void>().optional(),
    /** Hears once how the call ended, before it settles. After an abort, this is where its `outcome` is. */
    onEnd: callback<(end: CallResult) => void>().optional(),
  },
  {
    error: ({ input }) =>
      typeof input === 'string'
        ? 'must be an object. To choose a workspace, use forWorkspace(id)'
        : undefined,
  },
);
/**
 * The last argument of every method.
 */
export interface CallOptions extends z.input<typeof CallOptions> {}

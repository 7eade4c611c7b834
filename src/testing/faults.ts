import * as z from 'zod';
import { Count, callback, rule, strictObject } from '../schema/validation.js';
import { type MockOperation, OPERATIONS } from './routes/index.js';

/** A request as the mock received it. The token and the client secret are left out. */
export interface MockRequest {
  operation: MockOperation;
  method: string;
  path: string;
  query: Record<string, string>;
  workspace: string | undefined;
  body: unknown;
  traceId: string;
  /** Whether the service carried the request out, whatever the caller was then told. */
  acted: boolean;
  /** Absent while it is being answered, and when no reply was sent. */
  status?: number;
}

export const MockFault = strictObject({
  /**
   * The default is every operation but `auth.token`. Name what is sent: an `update` sends a `get` and a `replace`,
   * `users.findByEmail` sends `users.list`, and `tickets.close` sends `tickets.performAction`.
   */
  operation: z.optional(z.enum(OPERATIONS)),
  /** The default is every workspace. */
  workspace: z.optional(z.string()),
  /** A further condition. */
  when: z.optional(callback<(request: MockRequest) => boolean>()),
  /** Matching requests to let through first. */
  skip: z._default(Count, 0),
  /** Matching requests to affect. The default is 1, and `Infinity` is all. */
  times: z._default(
    z.union([z.int().check(z.gte(1)), z.literal(Number.POSITIVE_INFINITY)], 'must be a count or Infinity'),
    1,
  ),
  /** Answers with this status, and a problem body unless `body` is given. */
  status: z.optional(z.int().check(z.gte(200), z.lte(599))),
  headers: z.optional(z.record(z.string(), z.string())),
  /** A string is sent as it is, and anything else as JSON. */
  body: z.optional(z.unknown()),
  /** `reset` drops the connection, `hang` never answers, and `cut` drops it halfway through the body. */
  network: z.optional(z.enum(['reset', 'hang', 'cut'])),
  /** Carries the request out before `status`, `reset` or `hang`, like a failure on the way back. */
  afterActing: z._default(z.boolean(), false),
  /** Waits this long first. */
  delayMs: z.optional(z.number().check(z.gte(0))),
  /** Changes the body of a successful reply. */
  rewrite: z.optional(callback<(body: unknown, request: MockRequest) => unknown>()),
}).check(
  rule(({ status, network, delayMs, rewrite, body }) => {
    if (body !== undefined && !status) return { path: ['body'], message: 'needs a status' };
    if (status || network || rewrite || delayMs !== undefined) return undefined;
    return { path: [], message: 'needs one of status, network, delayMs or rewrite' };
  }),
);
export interface MockFault extends z.input<typeof MockFault> {}
export type ArmedFault = z.output<typeof MockFault>;

/** Uses up one turn of the first fault that matches. */
export function takeFault(faults: Set<ArmedFault>, request: MockRequest): ArmedFault | undefined {
  for (const fault of faults) {
    const matches =
      (fault.operation ? fault.operation === request.operation : request.operation !== 'auth.token') &&
      (fault.workspace === undefined || fault.workspace === request.workspace) &&
      (fault.when?.(request) ?? true);
    if (!matches || fault.skip-- > 0) continue;
    if (--fault.times === 0) faults.delete(fault);
    return fault;
  }
  return undefined;
}

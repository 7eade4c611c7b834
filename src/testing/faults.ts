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
  operation: z.enum(OPERATIONS).optional(),
  /** The default is every workspace. */
  workspace: z.string().optional(),
  /** A further condition. */
  when: callback<(request: MockRequest) => boolean>().optional(),
  /** Matching requests to let through first. */
  skip: Count.default(0),
  /** Matching requests to affect. The default is 1, and `Infinity` is all. */
  times: z
    .union([z.int().gte(1), z.literal(Number.POSITIVE_INFINITY)], 'must be a count or Infinity')
    .default(1),
  /** Answers with this status, and a problem body unless `body` is given. */
  status: z.int().gte(200).lte(599).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  /** A string is sent as it is, and anything else as JSON. */
  body: z.unknown().optional(),
  /** `reset` drops the connection, `hang` never answers, and `cut` drops it halfway through the body. */
  network: z.enum(['reset', 'hang', 'cut']).optional(),
  /** Carries the request out before `status`, `reset` or `hang`, like a failure on the way back. */
  afterActing: z.boolean().default(false),
  /** Waits this long first. */
  delayMs: z.number().gte(0).optional(),
  /** Changes the body of a successful reply. */
  rewrite: callback<(body: unknown, request: MockRequest) => unknown>().optional(),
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

import * as z from 'zod';
import { Count, callback, strictObject } from '../schema/validation.js';

const PerCustomer = z
  .union([Count, callback<(index: number) => number>()], 'must be a count or a function')
  .optional();

export const Time = z.union(
  [z.date(), z.number(), z.string()],
  'must be a Date, an ISO date or epoch milliseconds',
);

export const uniqueName = (): string => `mock-${Math.random().toString(36).slice(2)}`;

export const MockOptions = strictObject({
  /** The same seed and `now` give the same data. The default is 1. */
  seed: z.int().default(1),
  /** They are `customer-1`, `customer-2` and so on, under the root `msp`. The default is 25. */
  customers: Count.default(25),
  /** `channel-1` and so on, each inside the one before. They share every fifth customer. The default is 2. */
  channels: Count.default(2),
  /** A count, or a function of the customer's index from 0. The default is 5 to 60. */
  usersPerCustomer: PerCustomer,
  /** The default is 3 to 40. */
  devicesPerCustomer: PerCustomer,
  /** The default is 1 to 12. Every other one is open, starting with the first. */
  ticketsPerCustomer: PerCustomer,
  /** Days of past usage. The default is 100. */
  usageDays: Count.default(100),
  /** Stops the clock at this time. */
  now: Time.optional(),
  /** Answers 429 past `limit` requests in a window. That is in real time, whatever the mock's clock says. */
  rateLimit: strictObject({ limit: z.int().gte(1), windowMs: z.number().gte(1).default(1000) }).optional(),
  /**
   * Goes into `clientOptions`. Set it to 1, and a test of an outage does not wait through real backoff. A wait that
   * a reply asks for, as a 429 does, is still kept.
   */
  retryDelayMs: z.number().gte(0).optional(),
  /** What a search returns, which the service does not document. The default is `children`. */
  searchReach: z.enum(['children', 'descendants']).default('children'),
  /** Whose usage a channel's list holds besides its own. The default is `descendants`. */
  usageReach: z.enum(['own', 'children', 'descendants']).default('descendants'),
  /** The order of the audit log, which the service does not document. The default is `newest-first`. */
  auditOrder: z.enum(['newest-first', 'oldest-first']).default('newest-first'),
  /**
   * The address that `handlers` answer. Stores and plans tell services apart by it, so by default each mock has its
   * own, under `.invalid`, which never resolves.
   */
  baseUrl: z.url('must be a complete URL').default(() => `https://${uniqueName()}.invalid`),
  /** Takes every webhook delivery in place of the network. Without it, only loopback URLs are delivered to. */
  deliverTo: callback<(request: Request) => Response | Promise<Response>>().optional(),
});
export interface MockOptions extends z.input<typeof MockOptions> {}
export type ResolvedOptions = z.output<typeof MockOptions>;

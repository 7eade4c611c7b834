import * as z from 'zod';
import { Count, callback, strictObject } from '../schema/validation.js';

const PerCustomer = z.optional(
  z.union([Count, callback<(index: number) => number>()], 'must be a count or a function'),
);

export const Time = z.union(
  [z.date(), z.number(), z.string()],
  'must be a Date, an ISO date or epoch milliseconds',
);

export const uniqueName = (): string => `mock-${Math.random().toString(36).slice(2)}`;

export const MockRateLimit = strictObject({
  /** Requests allowed in each window. */
  limit: z.int().check(z.gte(1)),
  /** Real milliseconds, whatever the mock's clock says. The default is 1,000. */
  windowMs: z._default(z.number().check(z.gte(1)), 1000),
  /** The default is `fixed-window`. */
  algorithm: z._default(z.enum(['fixed-window', 'sliding-window', 'token-bucket']), 'fixed-window'),
  /** Gives each workspace a limit of its own. By default all requests share one. */
  perWorkspace: z._default(z.boolean(), false),
  /** How a 429's wait becomes whole seconds. With `down`, one under a second reads 0. The default is `up`. */
  rounding: z._default(z.enum(['up', 'down']), 'up'),
});
export interface MockRateLimit extends z.input<typeof MockRateLimit> {}

export const MockOptions = strictObject({
  /** The same seed and `now` give the same data. The default is 1. */
  seed: z._default(z.int(), 1),
  /** They are `customer-1`, `customer-2` and so on, under the root `msp`. The default is 25. */
  customers: z._default(Count, 25),
  /** `channel-1` and so on, each inside the one before. They share every fifth customer. The default is 2. */
  channels: z._default(Count, 2),
  /** A count, or a function of the customer's index from 0. The default is 5 to 60. */
  usersPerCustomer: PerCustomer,
  /** The default is 3 to 40. */
  devicesPerCustomer: PerCustomer,
  /** The default is 1 to 12. Every other one is open, starting with the first. */
  ticketsPerCustomer: PerCustomer,
  /** Days of past usage. The default is 100. */
  usageDays: z._default(Count, 100),
  /** Stops the clock at this time. */
  now: z.optional(Time),
  /** Off by default. */
  rateLimit: z.optional(MockRateLimit),
  /**
   * Goes into `clientOptions`. Set it to 1, and a test of an outage does not wait through real backoff. A wait that
   * a reply asks for, as a 429 does, is still kept.
   */
  retryDelayMs: z.optional(z.number().check(z.gte(0))),
  /** The default is 86,400. */
  tokenLifetimeSeconds: z._default(z.int().check(z.gte(1)), 86_400),
  /** What a search returns, which the service does not document. The default is `children`. */
  searchReach: z._default(z.enum(['children', 'descendants']), 'children'),
  /** Whose usage a channel's list holds besides its own. The default is `descendants`. */
  usageReach: z._default(z.enum(['own', 'children', 'descendants']), 'descendants'),
  /** The order of the audit log, which the service does not document. The default is `newest-first`. */
  auditOrder: z._default(z.enum(['newest-first', 'oldest-first']), 'newest-first'),
  /**
   * The address that `handlers` answer. Stores and plans tell services apart by it, so by default each mock has its
   * own, under `.invalid`, which never resolves.
   */
  baseUrl: z._default(
    z.string().check(z.refine((url) => URL.canParse(url), 'must be a complete URL')),
    () => `https://${uniqueName()}.invalid`,
  ),
  /** Takes every webhook delivery in place of the network. Without it, only loopback URLs are delivered to. */
  deliverTo: z.optional(callback<(request: Request) => Response | Promise<Response>>()),
});
export interface MockOptions extends z.input<typeof MockOptions> {}
export type ResolvedOptions = z.output<typeof MockOptions>;

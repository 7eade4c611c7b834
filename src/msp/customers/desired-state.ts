import * as z from 'zod';
import { type Bundle, type Issue, NewPortalUser, NotificationsLevel } from '../../index.js';
import { DOMAIN, normalizeDomain } from '../../names/domain.js';
import { Count, clip, rule, strictObject, Text } from '../../schema/validation.js';
import { WebhookConfig } from './ensure-webhook.js';

const Email = NewPortalUser.shape.email;
const Name = z
  .string()
  .check(z.trim(), z.minLength(1), z.regex(/^\P{Cc}*$/u, 'must be one line of plain text'));

const noRepeats = <Item>(field: string, identify: (item: Item) => string) =>
  rule<Item[]>((items) => {
    const seen = new Set<string>();
    const index = items.findIndex((item) => seen.size === seen.add(identify(item)).size);
    const item = items[index];
    return item && { path: [index, field], message: `repeats ${clip(identify(item))}. State each once` };
  });

const WEBSITE = /^(?:https?:\/\/)?(?:www\.(?=[^/]+\.[^/]))?([^/?#:]+)(?::\d+)?(?:[/?#].*)?$/i;
const domainOf = (text: string): string => WEBSITE.exec(text)?.[1] ?? text;

const FRACTION = 'must be a fraction from 0 to 1, such as 0.1 for 10%';

const baselineShape = {
  /**
   * **Grants admin rights.** Whoever is missing is invited, unless they inherit their rights from a channel above.
   * An open invitation counts. Any other admin, apart from the first, is reported as drift.
   */
  admins: z.optional(z.readonly(z.array(Email))),
  /** **Changes billing.** A missing bundle is added. If the customer has another, `otherBundles` says what becomes of it. */
  bundles: z.optional(z.readonly(z.array(Text as z.ZodType<string, Bundle | (string & {})>))),
  /**
   * **Changes billing.** `true` starts the subscription, also after a stop. With `false`, a running one is reported
   * as drift.
   */
  subscribed: z.optional(z.boolean()),
  /** Found by `name`. Other webhooks are left alone. */
  webhooks: z.optional(z.readonly(z.array(WebhookConfig).check(noRepeats('name', ({ name }) => name)))),
  notificationsLevel: z.optional(NotificationsLevel),
  /** `false` lifts both limits. Stating a limit turns them on. */
  enableLimits: z.optional(z.boolean()),
  /** In the console it applies only to a `child`, so on another type it gives a warning. */
  maxProtectedUsers: z.optional(Count),
  /** At most three times `maxProtectedUsers` with its allowance. */
  maxDevicesLimit: z.optional(Count),
  /** A fraction: 0.1 lets the user limit be passed by a tenth. */
  overCapacityAllowance: z.optional(z.number().check(z.gte(0, FRACTION), z.lte(1, FRACTION))),
};

type Limits = Pick<
  z.output<z.ZodObject<typeof baselineShape>>,
  'enableLimits' | 'maxProtectedUsers' | 'maxDevicesLimit'
>;

export const hasLimit = ({ maxProtectedUsers, maxDevicesLimit }: Limits): boolean =>
  (maxProtectedUsers ?? maxDevicesLimit) !== undefined;

const limitsAgree = (limits: Limits): Issue | undefined =>
  limits.enableLimits === false && hasLimit(limits)
    ? { path: ['enableLimits'], message: 'is false, but a limit is stated. Remove one of them' }
    : undefined;

const CustomerBaseline = strictObject(baselineShape).check(rule(limitsAgree));
/** What should hold for every customer. What is not stated is left alone. */
export interface CustomerBaseline extends z.input<typeof CustomerBaseline> {}

export const DesiredCustomer = strictObject({
  /**
   * Identifies the customer anywhere below your workspace: in any letter case, in Unicode or Punycode, or as a
   * website's URL. Two matches are an error for that customer.
   */
  domain: z.string().trim().overwrite(domainOf).regex(DOMAIN, 'must be a domain, such as acme.example'),
  /** Needed to create the customer. */
  companyName: z.optional(Name),
  /**
   * For a new customer, the default is `companyName`. The console allows 30 characters, so a longer one gives a
   * warning.
   */
  displayName: z.optional(Name),
  /**
   * Needed to create the customer, which **grants admin rights** to this person. It invites nobody later. The console
   * does not add one of your own admins, so that gives a warning.
   */
  adminEmail: z.optional(Email),
  /**
   * The domain or id of the channel that it belongs under, which the same plan may create. For a new customer, the
   * default is your workspace.
   */
  parent: z.optional(Text),
  /** A new workspace is a `child`, or a `channel` if another customer names it as `parent`. */
  type: z.optional(z.enum(['child', 'channel'])),
  ...baselineShape,
}).check(rule(limitsAgree));
/** What should hold for one customer. Its lists add to the baseline's, and its other fields win over it. */
export interface DesiredCustomer extends z.input<typeof DesiredCustomer> {}

export const DesiredCustomers = strictObject({
  /** Holds for each of `customers`. Without that list, it holds for every customer that you have. */
  baseline: z.optional(CustomerBaseline),
  /** What should hold for your own workspace, which the baseline never covers. */
  self: z.optional(strictObject({ webhooks: baselineShape.webhooks })),
  customers: z.optional(
    z.readonly(z.array(DesiredCustomer).check(noRepeats('domain', ({ domain }) => normalizeDomain(domain)))),
  ),
}).check(
  z.refine(
    ({ baseline, customers, self }) => baseline || customers || self,
    'must have baseline, customers or both, or self',
  ),
  z.refine(
    ({ baseline, customers }) => !baseline || customers?.length !== 0,
    'has an empty list of customers, so its baseline covers nobody. List some, or leave the list out to cover all',
  ),
);
/** The state that `planCustomers` compares the service with. */
export interface DesiredCustomers extends z.input<typeof DesiredCustomers> {}

/** The first item with each key. */
export function distinct<Item>(items: readonly Item[], identify: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(identify(item)).size);
}

/** Everything that is stated for one customer. */
export function withBaseline(baseline: CustomerBaseline = {}, customer: DesiredCustomer): DesiredCustomer {
  const own = Object.fromEntries(Object.entries(customer).filter(([, value]) => value !== undefined));
  const both = <Item>(first: readonly Item[] | undefined, second: readonly Item[] | undefined) =>
    (first ?? second) && [...(first ?? []), ...(second ?? [])];
  return {
    ...baseline,
    ...own,
    ...(customer.enableLimits === false && { maxProtectedUsers: undefined, maxDevicesLimit: undefined }),
    ...(hasLimit(customer) && { enableLimits: customer.enableLimits }),
    domain: customer.domain,
    admins: both(baseline.admins, customer.admins),
    bundles: both(baseline.bundles, customer.bundles),
    webhooks: distinct(both(customer.webhooks, baseline.webhooks) ?? [], ({ name }) => name),
  };
}

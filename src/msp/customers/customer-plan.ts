// Stored data: any change but a new action or optional field needs a new version, and must still read this one.
import * as z from 'zod';
import { NewPortalUser, NotificationsLevel } from '../../index.js';
import { Text } from '../../schema/validation.js';
import { openPlan, PlanVersion } from '../job/open-plan.js';

const Email = NewPortalUser.shape.email;

const customerShape = {
  domain: z.string(),
  name: z.string(),
  /** Absent for a customer that does not exist yet. */
  workspaceId: Text.optional(),
};

const Settings = z
  .object({
    companyName: Text,
    displayName: Text,
    notificationsLevel: NotificationsLevel,
    enableLimits: z.boolean(),
    maxProtectedUsers: z.int(),
    maxDevicesLimit: z.int(),
    overCapacityAllowance: z.number(),
  })
  .partial();

/** What is safe to show of a webhook. */
const WebhookOutline = z.object({
  name: Text,
  /** Without the user, the path and the query, since any of them can be a credential. */
  origin: z.string(),
  description: z.string(),
  applyToAllDescendants: z.boolean(),
  headerNames: z.array(z.string()),
  triggers: z.array(z.string()),
  status: z.string(),
});
export type WebhookOutline = z.infer<typeof WebhookOutline>;

const CustomerChange = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('create_workspace'),
    ...customerShape,
    grantsAdmin: z.literal(true),
    before: z.null(),
    after: z.object({
      companyName: Text,
      displayName: Text,
      type: z.enum(['child', 'channel']),
      adminEmail: Email,
      notificationsLevel: NotificationsLevel.optional(),
      parent: z.object(customerShape),
    }),
    /** The `recreate` option named it, so it is created even if it was archived. */
    recreate: z.literal(true).optional(),
  }),
  z.object({
    action: z.literal('update_settings'),
    ...customerShape,
    /** `null` is a setting with no value, such as a limit that is off. */
    before: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
    after: Settings,
  }),
  z.object({
    /** `replace_bundles` removes one, which **discards the data** that depends on its modules. */
    action: z.enum(['add_bundles', 'replace_bundles']),
    ...customerShape,
    bills: z.literal(true),
    before: z.array(Text),
    after: z.array(Text),
  }),
  z.object({
    action: z.literal('start_subscription'),
    ...customerShape,
    bills: z.literal(true),
    before: z.enum(['initial', 'trial', 'freeze']),
    after: z.literal('subscription'),
    /** The ISO time of the usage snapshot that showed `before`. */
    asOf: z.string().optional(),
    /** The `recreate` option named it, so it is started even if an offboarding stopped it. */
    recreate: z.literal(true).optional(),
  }),
  z.object({
    action: z.literal('invite_admin'),
    ...customerShape,
    grantsAdmin: z.literal(true),
    before: z.null(),
    after: Email,
    /** The person inherits rights from a channel above, and `inviteInheritedAdmins` invites them all the same. */
    inherited: z.literal(true).optional(),
  }),
  z.object({
    action: z.literal('set_webhook'),
    ...customerShape,
    before: z.nullable(WebhookOutline.extend({ id: Text, updated: z.number().optional() })),
    after: WebhookOutline,
    /** The fields that differ, those that the plan cannot show included. */
    changed: z.array(z.string()),
  }),
]);
/** One write to one customer. `bills` and `grantsAdmin` mark those that need the closest look. */
export type CustomerChange = z.infer<typeof CustomerChange>;
export type ChangeOf<Action> = Extract<CustomerChange, { action: Action }>;
export type CustomerRef = z.infer<z.ZodObject<typeof customerShape>>;

const CustomerNote = z.object({
  ...customerShape,
  message: z.string(),
  /** On an error: this change would bill, so it needs `otherBundles` or `recreate`. */
  refused: z.enum(['create_workspace', 'add_bundles', 'start_subscription']).optional(),
  /**
   * On drift: something that is stated does not hold, such as the parent, the type, an enabled webhook or
   * `subscribed: false`. Other drift is an admin or a bundle beyond those stated.
   */
  unmet: z.literal(true).optional(),
  /** On unknown: an apply sent a start that may not have arrived. `retryUncertain` sends it again. */
  uncertain: z.literal(true).optional(),
});
/** Something about one customer that applying the plan will not change. */
export interface CustomerNote extends z.infer<typeof CustomerNote> {}

const CustomerPlan = z.object({
  kind: z.literal('customers'),
  version: PlanVersion,
  /** The service and the workspace that the plan was made for. */
  tenant: z.object({ baseUrl: Text, workspace: Text }),
  /** An ISO time. */
  createdAt: z.string(),
  /** Empty when nothing has drifted that the API can fix. */
  changes: z.array(CustomerChange),
  /** Differences that a plan does not fix, such as an admin who should not be there. */
  drift: z.array(CustomerNote),
  /** What was stated, but cannot be known now. */
  unknown: z.array(CustomerNote),
  /**
   * Customers that could not be planned. They have no changes. While any channel cannot be searched, a domain that
   * was not found is here, and is not created.
   */
  errors: z.array(CustomerNote),
  /** What to know before applying. They stop nothing. */
  warnings: z.array(CustomerNote).default([]),
});
/** What `applyCustomerPlan` would do. It is plain JSON with no secret in it: save it, review it, apply it later. */
export interface CustomerPlan extends z.infer<typeof CustomerPlan> {}

/** Checks a plan, or the JSON that one was saved as. */
export const openCustomerPlan = (operation: string, plan: unknown): CustomerPlan =>
  openPlan(operation, 'customers', CustomerPlan, plan);

/** What tells one customer of a plan from another. */
export const customerKey = ({ workspaceId, domain }: CustomerRef): string => workspaceId ?? `new ${domain}`;

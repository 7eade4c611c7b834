import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { pagingShape } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { Count, rule, strictObject } from '../schema/validation.js';
import { camelCaseEnum, flag, maybe, number, openEnum, reply, text, texts } from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';
import { Bundle } from './subscriptions.js';
import { WorkspaceType } from './workspaces.js';

export const SubscriptionType = z.enum(['initial', 'trial', 'freeze', 'subscription']);
export type SubscriptionType = z.infer<typeof SubscriptionType>;

const platforms = maybe(
  reply({ windowsCount: number, macOsCount: number, androidCount: number, iosCount: number }),
);

/** A snapshot of one workspace at one time. Adding snapshots up counts the same users again. */
export const UsageItem = reply({
  workspaceId: z.string(),
  time: z.number(),
  parentWorkspaceId: text,
  workspaceType: maybe(openEnum(WorkspaceType)),
  subscriptionType: maybe(openEnum(SubscriptionType)),
  trialStartDate: number,
  trialEndDate: number,
  connectedCloudApplications: texts,
  modules: texts,
  addons: texts,
  bundles: maybe(z.array(camelCaseEnum(Bundle))),
  /** `protectableUsers` are those who are not protected. */
  users: maybe(reply({ protectedUsers: number, protectableUsers: number })),
  devices: maybe(reply({ protectedDevicesStats: platforms })),
  atcEnabledStats: maybe(reply({ windowsCount: number })),
  demoModeEnabled: flag,
  demoModeEndDate: number,
  moduleStatistics: maybe(
    reply({
      deviceModules: maybe(
        reply({
          endpointSecurity: platforms,
          endpointDataGovernance: platforms,
          edr: platforms,
          network: platforms,
          mdm: platforms,
        }),
      ),
      /** A device is `inactive` after three days of silence. */
      mdmModules: maybe(reply({ active: platforms, disenrolled: platforms, inactive: platforms })),
    }),
  ),
});
export interface UsageItem extends z.infer<typeof UsageItem> {}

// As milliseconds this is 1973, and as seconds the year 5138.
const SECONDS_BELOW = 1e11;

const Time = z.pipe(
  z
    .union([z.date(), Count], 'must be a valid Date or whole epoch milliseconds')
    .refine(
      (time) => typeof time !== 'number' || time === 0 || time >= SECONDS_BELOW,
      'looks like seconds: pass milliseconds or a Date',
    ),
  z.transform((time) => Number(time)),
);

export const UsageListParams = strictObject({ start: Time, end: Time, ...pagingShape }).check(
  rule(({ start, end }) => (start > end ? { path: ['start'], message: 'must not be after end' } : undefined)),
);
export interface UsageListParams extends z.input<typeof UsageListParams> {}

const list = listEndpoint('/v1/usage', UsageListParams, UsageItem, ['workspaceId', 'time']);

export class Usage extends Resource {
  /** Lists usage snapshots between two times. For a month's figures by customer, use `usageReport` in `/msp`. */
  list(params: UsageListParams, options?: CallOptions): PagedList<UsageItem> {
    return this.paged('usage.list', list, params, options);
  }
}

import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { ListParams } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { tooManyDevices } from '../schema/limits.js';
import { strictObject, Text } from '../schema/validation.js';
import {
  Email,
  flag,
  inviterShape,
  maybe,
  type NotARecord,
  nullOverValue,
  number,
  openEnum,
  reply,
  text,
  texts,
  withoutBlanks,
} from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';
import { type LIMITS, mergeSettings, unstatedSettings } from './workspace-settings.js';

/** `regular` is a company on its own, `channel` an MSP's parent level, and `child` an MSP's customer. */
export const WorkspaceType = z.enum(['regular', 'channel', 'child']);
export type WorkspaceType = z.infer<typeof WorkspaceType>;

export const NotificationsLevel = z.enum(['none', 'parent', 'localAdmins', 'all']);
export type NotificationsLevel = z.infer<typeof NotificationsLevel>;

/** One organization. Times are epoch milliseconds. */
export const Workspace = reply({
  id: z.string(),
  companyName: text,
  displayName: text,
  type: maybe(openEnum(WorkspaceType)),
  domain: text,
  parentWorkspaceId: text,
  children: maybe(z.array(z.unknown())),
  // Typed as it is written, so that it can be written back.
  notificationsLevel: maybe(z.string() as z.ZodType as z.ZodType<NotificationsLevel, NotificationsLevel>),
  mainAdminEmail: text,
  adminEmails: texts,
  /** Invited, and not yet activated. */
  pendingAdminEmails: texts,
  lastAdminLoginTime: number,
  workspaceCreationTime: number,
  workspaceCreationType: maybe(openEnum(z.enum(['distributorPortal', 'direct']))),
  /** Written as `enableLimits`. */
  limited: flag,
  maxProtectedUsers: number,
  /** A fraction: 0.1 lets the user limit be passed by a tenth. */
  overCapacityAllowance: number,
  maxDevicesLimit: number,
  protectedDevices: number,
});
export interface Workspace extends z.infer<typeof Workspace> {}

/** Settings to change. One that was read as `null` can be passed on. */
export const WorkspaceChanges = strictObject({
  companyName: maybe(Text),
  /** The console allows 30 characters. Whether the API does is not documented. */
  displayName: maybe(Text),
  notificationsLevel: maybe(NotificationsLevel),
  /** Reads back as `limited`. */
  enableLimits: flag,
  /** In the console, a user limit applies to `child` workspaces only. */
  maxProtectedUsers: maybe(z.int()),
  /** Sent as given. The service reads it back as a fraction (0.1), yet calls it a percentage on create. */
  overCapacityAllowance: number,
  /** At most three times `maxProtectedUsers` with its allowance. */
  maxDevicesLimit: maybe(z.int()),
});
export interface WorkspaceChanges extends z.input<typeof WorkspaceChanges>, NotARecord {}

/** Every setting. With `enableLimits: true`, that includes the three limits, each a number or `null` for none. */
export const WorkspaceSettings = WorkspaceChanges.extend({
  companyName: Text,
  displayName: Text,
  notificationsLevel: NotificationsLevel,
  enableLimits: z.boolean(),
});
export type WorkspaceSettings = z.input<typeof WorkspaceSettings> &
  NotARecord &
  ({ enableLimits: false } | Record<(typeof LIMITS)[number], number | null>);

export const NewWorkspace = strictObject({
  ...WorkspaceChanges.shape,
  ...inviterShape,
  companyName: Text,
  /** The console allows 30 characters. Whether the API does is not documented. */
  displayName: Text,
  type: WorkspaceType,
  domain: Text,
  /** This person is invited as the first admin. The console does not add someone who is an admin of the MSP already. */
  adminEmail: Email,
});
export interface NewWorkspace extends z.input<typeof NewWorkspace>, NotARecord {}

const Confirmation = strictObject({ confirm: Text });

const search = listEndpoint('/v1/workspaces/search', ListParams, Workspace, 'id');

export class Workspaces extends Resource {
  /** Reads this client's workspace. */
  get(options?: CallOptions): Promise<Workspace> {
    return this.call('read', 'workspaces.get', options, (call) =>
      call.send('GET', '/v1/workspaces', { returns: Workspace }),
    );
  }

  /** Creates a workspace under this one. **Grants admin rights** to `adminEmail`, who is sent an invitation. */
  create(input: NewWorkspace, options?: CallOptions): Promise<Workspace> {
    return this.call('unsafe', 'workspaces.create', options, async (call) => {
      const workspace = withoutBlanks(call.check(NewWorkspace, input));
      call.refuse(tooManyDevices(workspace));
      const body = { ...workspace, notificationsLevel: workspace.notificationsLevel ?? 'all' };
      return call.send('POST', '/v1/workspaces', { body, returns: Workspace });
    });
  }

  /** Lists the workspaces under this channel. To be sure of nested channels too, use `walkWorkspaces` in `/msp`. */
  search(params?: ListParams, options?: CallOptions): PagedList<Workspace> {
    return this.paged('workspaces.search', search, params, options);
  }

  /** Overwrites every setting, so all must be stated. To change only some, use `update`. */
  replace(input: WorkspaceSettings, options?: CallOptions): Promise<Workspace> {
    return this.call('idempotent', 'workspaces.replace', options, async (call) => {
      const settings = call.check(WorkspaceChanges, input);
      const body = withoutBlanks(settings);
      call.refuse(tooManyDevices(body), unstatedSettings(settings));
      return call.send('PATCH', '/v1/workspaces', { body, returns: Workspace });
    });
  }

  /**
   * Changes some settings and keeps the rest. Giving a limit turns limits on, and `enableLimits: false` lifts them;
   * `enableLimits: true` needs a limit. It reads and then writes, so a change that someone else makes in between is
   * lost. If a limited workspace's limit does not come back in the read, it asks you for it.
   */
  update(changes: WorkspaceChanges, options?: CallOptions): Promise<Workspace> {
    return this.call('idempotent', 'workspaces.update', options, async (call) => {
      const wanted = call.check(WorkspaceChanges, changes);
      const current = await call.readFirst('/v1/workspaces', Workspace);
      const { body, issues } = mergeSettings(current, withoutBlanks(wanted));
      call.refuse(nullOverValue(wanted, current, 'use workspaces.replace'), ...issues);
      return call.send('PATCH', '/v1/workspaces', { body, returns: Workspace });
    });
  }

  /**
   * Archives this workspace, which must be inactive. **Destructive**: cloud applications are disconnected and
   * admins are locked out. `confirm` must repeat this client's workspace id.
   */
  archive(input: { confirm: string }, options?: CallOptions): Promise<void> {
    return this.call('unsafe', 'workspaces.archive', options, async (call) => {
      const { confirm } = call.check(Confirmation, input ?? {});
      if (this.workspace !== undefined && confirm !== this.workspace) {
        const message =
          "must equal this client's workspace id; to archive another workspace, use forWorkspace(id)";
        throw call.invalid([{ path: ['confirm'], message }]);
      }
      await call.send('PUT', '/v1/workspaces/archive');
    });
  }
}

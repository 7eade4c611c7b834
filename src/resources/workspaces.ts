import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { ListParams } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { rule, strictObject, Text } from '../schema/validation.js';
import {
  Email,
  flag,
  inviterShape,
  maybe,
  number,
  openEnum,
  reply,
  text,
  texts,
  withoutBlanks,
} from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';
import { mergeSettings, tooManyDevices } from './workspace-settings.js';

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
  notificationsLevel: maybe(openEnum(NotificationsLevel)),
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

const settingsShape = {
  companyName: z.optional(Text),
  /** The console allows 30 characters. Whether the API does is not documented. */
  displayName: z.optional(Text),
  notificationsLevel: z.optional(NotificationsLevel),
  /** Reads back as `limited`. */
  enableLimits: z.optional(z.boolean()),
  /** In the console, a user limit applies to `child` workspaces only. */
  maxProtectedUsers: z.optional(z.int()),
  /** Sent as given. The service reads it back as a fraction (0.1), yet calls it a percentage on create. */
  overCapacityAllowance: z.optional(z.number()),
  /** At most three times `maxProtectedUsers` with its allowance. */
  maxDevicesLimit: z.optional(z.int()),
};

const WorkspaceChanges = strictObject(settingsShape);

/** The editable properties of a workspace. */
export const WorkspaceSettings = WorkspaceChanges.check(rule(tooManyDevices));
export interface WorkspaceSettings extends z.input<typeof WorkspaceChanges> {}

export const NewWorkspace = strictObject({
  ...settingsShape,
  ...inviterShape,
  companyName: Text,
  /** The console allows 30 characters. Whether the API does is not documented. */
  displayName: Text,
  type: WorkspaceType,
  domain: Text,
  /** This person is invited as the first admin. The console does not add someone who is an admin of the MSP already. */
  adminEmail: Email,
}).check(rule(tooManyDevices));
export interface NewWorkspace extends z.input<typeof NewWorkspace> {}

const Confirmation = strictObject({ confirm: Text });

const search = listEndpoint('/v1/workspaces/search', ListParams, Workspace, 'id');

export class Workspaces extends Resource {
  /** Reads this client's workspace. */
  get(options?: CallOptions): Promise<Workspace> {
    return this.read('workspaces.get', options, (call) =>
      call.send('GET', '/v1/workspaces', { returns: Workspace }),
    );
  }

  /** Creates a workspace under this one. **Grants admin rights** to `adminEmail`, who is sent an invitation. */
  create(input: NewWorkspace, options?: CallOptions): Promise<Workspace> {
    return this.unsafe('workspaces.create', options, async (call) => {
      const workspace = call.check(NewWorkspace, input);
      const body = { ...workspace, notificationsLevel: workspace.notificationsLevel ?? 'all' };
      return call.send('POST', '/v1/workspaces', { body, returns: Workspace });
    });
  }

  /** Lists the workspaces under this channel. To be sure of nested channels too, use `walkWorkspaces` in `/msp`. */
  search(params?: ListParams, options?: CallOptions): PagedList<Workspace> {
    return this.paged('workspaces.search', search, params, options);
  }

  /** Overwrites every setting. **What you omit is reset**, and omitting both limits lifts them. See `update`. */
  replace(input: WorkspaceSettings, options?: CallOptions): Promise<Workspace> {
    return this.idempotent('workspaces.replace', options, (call) =>
      call.send('PATCH', '/v1/workspaces', {
        body: call.check(WorkspaceSettings, input),
        returns: Workspace,
      }),
    );
  }

  /**
   * Changes some settings and keeps the rest. Giving a limit turns limits on, and `enableLimits: false` lifts them;
   * `enableLimits: true` needs a limit. It reads and then writes, so a change that someone else makes in between is
   * lost. If a limited workspace's limit does not come back in the read, it asks you for it.
   */
  update(changes: WorkspaceSettings, options?: CallOptions): Promise<Workspace> {
    return this.idempotent('workspaces.update', options, async (call) => {
      const wanted = withoutBlanks(call.check(WorkspaceChanges, changes));
      const current = await call.readFirst('/v1/workspaces', Workspace);
      const { body, issues } = mergeSettings(current, wanted);
      if (issues.length > 0) throw call.invalid(issues);
      return call.send('PATCH', '/v1/workspaces', { body, returns: Workspace });
    });
  }

  /**
   * Archives this workspace, which must be inactive. **Destructive**: cloud applications are disconnected and
   * admins are locked out. `confirm` must repeat this client's workspace id.
   */
  archive(input: { confirm: string }, options?: CallOptions): Promise<void> {
    return this.unsafe('workspaces.archive', options, async (call) => {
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

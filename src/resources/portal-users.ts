import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { path } from '../call/path.js';
import { pagingShape } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { strictObject } from '../schema/validation.js';
import {
  Email,
  Filter,
  inviterShape,
  maybe,
  type NotARecord,
  number,
  reply,
  text,
  withoutBlanks,
} from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';

const undocumentedObject = maybe(z.record(z.string(), z.unknown()));

/** An administrator who signs in to the console. */
export const PortalUser = reply({
  id: z.string(),
  firstName: text,
  lastName: text,
  email: text,
  status: undocumentedObject,
  inviteSentOn: number,
  mfaConfig: text,
  role: undocumentedObject,
  monitoredScopes: undocumentedObject,
  emailProxyMonitoredScopes: undocumentedObject,
});
export interface PortalUser extends z.infer<typeof PortalUser> {}

export const PortalUserDetails = reply({ portalUser: PortalUser, userStatus: text });
export interface PortalUserDetails extends z.infer<typeof PortalUserDetails> {}

export const NewPortalUser = strictObject({
  firstName: text,
  lastName: text,
  email: Email,
  ...inviterShape,
});
export interface NewPortalUser extends z.input<typeof NewPortalUser>, NotARecord {}

export const AddedPortalUser = reply({ id: z.string(), userStatus: text });
export interface AddedPortalUser extends z.infer<typeof AddedPortalUser> {}

export const PortalUserListParams = strictObject({
  /** Ignores case. */
  email: Filter.optional(),
  ...pagingShape,
});
export interface PortalUserListParams extends z.input<typeof PortalUserListParams> {}

const list = listEndpoint('/v1/portal-users', PortalUserListParams, PortalUser, 'id');

export class PortalUsers extends Resource {
  /** Lists this workspace's administrators. Whether it includes those of the channels above is not documented. */
  list(params?: PortalUserListParams, options?: CallOptions): PagedList<PortalUser> {
    return this.paged('portalUsers.list', list, params, options);
  }

  /** Reads one administrator, with the account's status. */
  get(id: string, options?: CallOptions): Promise<PortalUserDetails> {
    return this.call('read', 'portalUsers.get', options, (call) =>
      call.send('GET', path`/v1/portal-users/${id}`, { returns: PortalUserDetails }),
    );
  }

  /**
   * Invites an administrator. **Grants the super admin role**, which the API cannot lower or take back. An admin
   * also becomes a protected user.
   *
   * Do not invite your own admins into a customer. They inherit their rights in every workspace below yours, and
   * a local role overrides the inherited one.
   */
  add(input: NewPortalUser, options?: CallOptions): Promise<AddedPortalUser> {
    return this.call('unsafe', 'portalUsers.add', options, (call) =>
      call.send('POST', '/v1/portal-users', {
        body: withoutBlanks(call.check(NewPortalUser, input)),
        returns: AddedPortalUser,
      }),
    );
  }
}

import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { isEncodable, path } from '../call/path.js';
import { pagingShape } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { asText, isObject, isObjectList, rule, strictObject } from '../schema/validation.js';
import { Email, Filter, firstRepeat, flag, type NotARecord, reply, text, withoutBlanks } from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';

export const ProtectedUser = reply({ id: z.string(), email: z.string(), name: text, protectedUser: flag });
export interface ProtectedUser extends z.infer<typeof ProtectedUser> {}

export const NewUser = strictObject(
  { email: Email, name: text },
  { error: ({ input }) => (typeof input === 'string' ? 'must be { email, name }, not a string' : undefined) },
);
export interface NewUser extends z.input<typeof NewUser>, NotARecord {}

export const AddedUsers = reply({ users: z.array(ProtectedUser) });
export interface AddedUsers extends z.infer<typeof AddedUsers> {}

export const UserUpdate = strictObject({ email: Email, protectedUser: z.boolean() });
export interface UserUpdate extends z.input<typeof UserUpdate>, NotARecord {
  /** The service cannot rename a user. */
  name?: never;
}

export const UserListParams = strictObject({
  /** Ignores case, and may match part of an address. For one complete address, use `findByEmail`. */
  email: Filter.optional(),
  /** Ignores case. */
  name: Filter.optional(),
  ...pagingShape,
});
export interface UserListParams extends z.input<typeof UserListParams> {}

const NewUsers = strictObject({
  users: z.array(NewUser).check(rule((users) => firstRepeat(users.map(({ email }) => email.toLowerCase())))),
});
const BATCH_SIZE = 200;
const list = listEndpoint('/v1/users', UserListParams, ProtectedUser, 'id');
const byEmail = {
  ...list,
  params: strictObject({ email: Email.refine(isEncodable, 'must be well-formed Unicode') }),
};

export class Users extends Resource {
  /** Lists this workspace's users, protected or not. */
  list(params?: UserListParams, options?: CallOptions): PagedList<ProtectedUser> {
    return this.paged('users.list', list, params, options);
  }

  /** Reads one user. */
  get(id: string, options?: CallOptions): Promise<ProtectedUser> {
    return this.call('read', 'users.get', options, (call) =>
      call.send('GET', path`/v1/users/${id}`, { returns: ProtectedUser }),
    );
  }

  /** Finds the user with this complete address, ignoring case, or gives `undefined`. */
  async findByEmail(email: string, options?: CallOptions): Promise<ProtectedUser | undefined> {
    for await (const user of this.paged('users.findByEmail', byEmail, { email }, options)) {
      if (asText(user.email).toLowerCase() === email.toLowerCase()) return user;
    }
    return undefined;
  }

  /**
   * Adds and protects any number of users, 200 to a request. **Protected users may be billed.** If a request
   * fails, the error's `progress` says who was added and who was not. After an abort, `onEnd` does.
   */
  add(users: readonly NewUser[], options?: CallOptions): Promise<AddedUsers> {
    return this.call('unsafe', 'users.add', options, async (call) => {
      const all = call
        .check(NewUsers, { users })
        .users.map(({ email, name }) => ({ email, ...withoutBlanks({ name }) }));
      const batches = Array.from({ length: Math.ceil(all.length / BATCH_SIZE) }, (_, n) =>
        all.slice(n * BATCH_SIZE, (n + 1) * BATCH_SIZE),
      );
      call.willAdd(batches);
      let result: AddedUsers = { users: [] };
      for (const people of batches) {
        const batch = await call.send('POST', '/v1/users', {
          body: { users: people },
          returns: AddedUsers,
          usable: hasUsers,
        });
        result.users.push(...batch.users);
        result = { ...batch, users: result.users };
      }
      return result;
    });
  }

  /**
   * Protects or unprotects a user. **Unprotecting closes the user's tickets.** Someone who is protected through a
   * group stays protected.
   */
  update(input: UserUpdate, options?: CallOptions): Promise<ProtectedUser> {
    return this.call('idempotent', 'users.update', options, (call) =>
      call.send('PUT', '/v1/users', { body: call.check(UserUpdate, input), returns: ProtectedUser }),
    );
  }

  /**
   * **Deletes** a user who was added by hand. One who is synced from a cloud directory can only be unprotected:
   * use `update`, which also keeps the record.
   */
  async delete(id: string, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'users.delete', options, (call) => call.send('DELETE', path`/v1/users/${id}`));
  }
}

const hasUsers = (body: unknown): boolean => isObject(body) && isObjectList(body['users']);

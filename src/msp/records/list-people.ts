import * as z from 'zod';
import type { PortalUser, ProtectedUser, SecurityApiClient } from '../../index.js';
import { isAddress } from '../../names/address.js';
import { emailKey } from '../../names/email-key.js';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { type Filter, ifGiven, ifPresent, warning } from './filter.js';
import { listShape, type RecordList, recordList } from './record-list.js';

const AdminFilters = strictObject({
  ...listShape,
  /**
   * A complete address fits only itself, and `kim@acme` fits `kim@acme.example` but not `kim@acme-east.example`.
   * Other text, such as `kim` or `@acme.example`, fits every address that holds it.
   */
  email: z.optional(z.string().trim().min(1)),
});
/** The filter and options of `listAdmins`. */
export interface AdminFilters extends z.input<typeof AdminFilters> {}

const UserFilters = strictObject({
  ...AdminFilters.shape,
  /** `true` for unprotected users only, and `false` for protected ones. */
  unprotected: z.optional(z.boolean()),
});
/** The filters and options of `listUsers`. */
export interface UserFilters extends z.input<typeof UserFilters> {}

function fitting(text: string): (address: string) => boolean {
  const [key, part] = [emailKey(text), text.toLowerCase()];
  if (isAddress(text)) return (address) => emailKey(address) === key;
  if (/^[^@]+@[^@]+$/.test(text)) return (address) => `${address.toLowerCase()}.`.startsWith(`${part}.`);
  return (address) => address.toLowerCase().includes(part);
}

function byEmail(text: string | undefined): Filter<{ email?: string | null | undefined }> | undefined {
  if (text === undefined) return undefined;
  const fits = fitting(text);
  return {
    option: 'email',
    field: 'email',
    passes: ({ email }) => ifPresent(email, fits),
    warnings(taken) {
      if (isAddress(text) || taken.length < 2) return [];
      const people = taken.reduce((sum, count) => sum + count);
      const message = `"${clip(text)}" is only a part of an address. It fits ${people} people at ${taken.length} customers.`;
      return [warning('email', message, false)];
    },
  };
}

/** The service's filter may or may not match part of an address, so it gets only a complete one that has one spelling. */
const serviceFilter = (email = ''): { email?: string } =>
  isAddress(email) && !emailKey(email).includes('xn--') ? { email } : {};

/** The users that pass every filter, in every workspace below the client's. It reads, and fails, as `listAcross` does. */
export function listUsers(client: SecurityApiClient, filters: UserFilters = {}): RecordList<ProtectedUser> {
  const { email, unprotected, ...options } = checkInput('listUsers', UserFilters, filters);
  return recordList<ProtectedUser>(client, options, {
    operation: 'listUsers',
    open: (customer, call) => customer.users.list(serviceFilter(email), call),
    filters: () => [
      byEmail(email),
      ifGiven(unprotected, {
        option: 'unprotected',
        field: 'protectedUser',
        passes: ({ protectedUser }) => ifPresent(protectedUser, (is) => is !== unprotected),
      }),
    ],
  });
}

/** The same for the admins of each workspace. */
export function listAdmins(client: SecurityApiClient, filters: AdminFilters = {}): RecordList<PortalUser> {
  const { email, ...options } = checkInput('listAdmins', AdminFilters, filters);
  return recordList<PortalUser>(client, options, {
    operation: 'listAdmins',
    open: (customer, call) => customer.portalUsers.list(serviceFilter(email), call),
    filters: () => [byEmail(email)],
  });
}

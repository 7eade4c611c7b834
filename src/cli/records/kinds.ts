import type {
  CallOptions,
  Device,
  PortalUser,
  ProtectedUser,
  SecurityApiClient,
  Ticket,
  Webhook,
} from '../../index.js';
import { isAddress } from '../../names/address.js';
import { emailKey } from '../../names/email-key.js';
import type { FilterFlags } from '../flags/records.js';
import type { Columns } from '../output/columns.js';
import { deviceFilters, emailFilters, type Filter, ticketFilters, userFilters } from './filters.js';

/** How one kind of record is listed, filtered and shown. */
export interface Kind<Item> {
  /** In the plural, as on the command line. */
  name: string;
  list(client: SecurityApiClient, flags: FilterFlags, options: CallOptions): AsyncIterable<Item>;
  filters(flags: FilterFlags): Filter<Item>[];
  columns: Columns;
  /** The record as it is printed, if that differs. Each column must be a field at its top. */
  show?(item: Item): object;
}

/** A kind that commands act on. */
export interface ActionKind<Item> extends Kind<Item> {
  /** What names a record on the command line and in `--from`. */
  idField: keyof Item & string;
  /** One spelling for each id. Stored data is found under it. */
  normalizeId?(id: string): string;
  /** What the results of an action show of a record. */
  actionColumns: Columns;
  /** What a message calls it. */
  labelOf(item: Item): string;
}

/** The service's filter may or may not match part of an address, so it gets only a complete one that has one spelling. */
const byAddress = ({ email = '' }: FilterFlags): { email?: string } =>
  isAddress(email) && !emailKey(email).includes('xn--') ? { email } : {};

export const users: ActionKind<ProtectedUser> = {
  name: 'users',
  list: (client, flags, options) => client.users.list(byAddress(flags), options),
  filters: userFilters,
  columns: ['id', 'email', 'name', 'protectedUser'],
  idField: 'email',
  normalizeId: emailKey,
  actionColumns: ['email', 'name'],
  labelOf: ({ email }) => email,
};

export const admins: Kind<PortalUser> = {
  name: 'admins',
  list: (client, flags, options) => client.portalUsers.list(byAddress(flags), options),
  filters: emailFilters,
  columns: ['id', 'email', 'firstName', 'lastName', 'inviteSentOn'],
};

export const devices: ActionKind<Device> = {
  name: 'devices',
  list: (client, _, options) => client.devices.list({}, options),
  filters: deviceFilters,
  columns: ['enrollmentCode', 'hostname', 'osType', 'osVersion', 'appVersion', 'activationTime'],
  idField: 'enrollmentCode',
  actionColumns: ['enrollmentCode', 'hostname', 'osType', 'appVersion'],
  labelOf: ({ hostname, enrollmentCode }) => hostname ?? enrollmentCode,
};

export const tickets: ActionKind<Ticket> = {
  name: 'tickets',
  list: (client, _, options) => client.tickets.list({}, options),
  filters: ticketFilters,
  columns: ['id', 'ticketType', 'creationTime', 'processed', 'affectedUser', 'subject'],
  show: (ticket) => ({
    ...ticket,
    creationTime: ticket.ticketDetails?.creationTime ?? null,
    processed: ticket.ticketDetails?.processed ?? null,
    affectedUser: ticket.ticketDetails?.affectedUser ?? null,
    subject: ticket.ticketDetails?.emailMetadata?.subject ?? null,
  }),
  idField: 'id',
  actionColumns: ['id', 'ticketType', 'creationTime'],
  labelOf: ({ id }) => id,
};

export const webhooks: Kind<Webhook> = {
  name: 'webhooks',
  async *list(client, _, options) {
    yield* await client.webhooks.list(options);
  },
  filters: () => [],
  columns: ['id', 'name', 'status', 'host', 'applyToAllDescendants', 'triggers'],
  // Only fields that are known to hold no secret. A URL's path often is one.
  show: ({
    id,
    name,
    description,
    status,
    url,
    headers,
    applyToAllDescendants,
    triggers,
    created,
    updated,
  }) => ({
    id,
    name,
    description,
    status,
    host: url && URL.canParse(url) ? new URL(url).host : null,
    headerNames: Object.keys(headers ?? {}),
    applyToAllDescendants,
    triggers,
    created,
    updated,
  }),
};

export const shown = <Item extends object>(kind: Pick<Kind<Item>, 'show'>, item: Item): object =>
  kind.show?.(item) ?? item;

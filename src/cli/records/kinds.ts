import type { Device, PortalUser, ProtectedUser, Ticket, Webhook } from '../../index.js';
import type { Columns } from '../output/columns.js';

/** How one kind of record is shown. */
export interface Kind<Item> {
  columns: Columns;
  /** The record as it is printed, if that differs. Each column must be a field at its top. */
  show?(item: Item): object;
}

export const users: Kind<ProtectedUser> = {
  columns: ['id', 'email', 'name', 'protectedUser'],
};

export const admins: Kind<PortalUser> = {
  columns: ['id', 'email', 'firstName', 'lastName', 'inviteSentOn'],
};

export const devices: Kind<Device> = {
  columns: ['enrollmentCode', 'hostname', 'osType', 'osVersion', 'appVersion', 'activationTime'],
};

export const tickets: Kind<Ticket> = {
  columns: ['id', 'ticketType', 'creationTime', 'processed', 'affectedUser', 'subject'],
  show: (ticket) => ({
    ...ticket,
    creationTime: ticket.ticketDetails?.creationTime ?? null,
    processed: ticket.ticketDetails?.processed ?? null,
    affectedUser: ticket.ticketDetails?.affectedUser ?? null,
    subject: ticket.ticketDetails?.emailMetadata?.subject ?? null,
  }),
};

export const webhooks: Kind<Webhook> = {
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

export const shown = <Item extends object>(kind: Kind<Item>, item: Item): object => kind.show?.(item) ?? item;

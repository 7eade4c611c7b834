import type {
  Device,
  PortalUser,
  ProtectedUser,
  SecurityApiClient,
  Subscription,
  Ticket,
  UsageItem,
  Workspace,
} from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { stopsTheJob } from '../job/options.js';

/** Snapshots are daily, and can come late. */
const SNAPSHOT_DAYS = 7;

/** What a report is made from. A part that could not be read completely is absent, and `errors` says why. */
export interface CustomerReading {
  workspace: Workspace;
  subscription?: Subscription | undefined;
  users?: ProtectedUser[] | undefined;
  devices?: Device[] | undefined;
  tickets?: Ticket[] | undefined;
  admins?: PortalUser[] | undefined;
  /** The latest of the last week. Only usage shows whether a subscription runs. */
  snapshot?: UsageItem | undefined;
  errors: unknown[];
}

/** It rejects on bad credentials or an abort, and if no part can be read, which is how a job sees an outage. */
export async function readCustomer(
  client: SecurityApiClient,
  given: Workspace,
  signal: AbortSignal | undefined,
): Promise<CustomerReading> {
  const options = { signal };
  const errors: unknown[] = [];
  const end = Date.now();
  const orAbsent = <Part>(reading: Promise<Part>): Promise<Part | undefined> =>
    reading.catch((error: unknown) => void errors.push(error));

  const [workspace = given, ...parts] = await Promise.all([
    // One that was given by its id alone has no name or limits yet.
    given.displayName ? given : orAbsent(client.workspaces.get(options)),
    orAbsent(client.subscriptions.get(options)),
    orAbsent(client.users.list({}, options).toArray()),
    orAbsent(client.devices.list({}, options).toArray()),
    orAbsent(client.tickets.list({}, options).toArray()),
    orAbsent(client.portalUsers.list({}, options).toArray()),
    orAbsent(client.usage.list({ start: end - SNAPSHOT_DAYS * DAY_MS, end }, options).toArray()),
  ]);
  for (const error of errors) if (stopsTheJob(error, signal)) throw error;
  if (!parts.some(Boolean)) throw errors[0];
  const [subscription, users, devices, tickets, admins, usage] = parts;
  const [snapshot] =
    usage?.filter(({ workspaceId }) => workspaceId === given.id).sort((a, b) => b.time - a.time) ?? [];
  return { workspace, subscription, users, devices, tickets, admins, snapshot, errors };
}

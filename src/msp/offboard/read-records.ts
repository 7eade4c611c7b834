import type {
  AuditLogRecord,
  Device,
  ProtectedUser,
  SecurityApiClient,
  Ticket,
  UsageItem,
  Workspace,
} from '../../index.js';
import { DAY_MS } from '../../platform/time.js';

/** A customer's last records, as the service gave them. Each list is complete. */
export interface CustomerRecords {
  workspace: Workspace;
  users: ProtectedUser[];
  devices: Device[];
  tickets: Ticket[];
  auditLogs: AuditLogRecord[];
  /** The snapshots of this calendar month, in UTC. */
  usage: UsageItem[];
}

export async function readRecords(
  customer: SecurityApiClient,
  signal: AbortSignal | undefined,
): Promise<CustomerRecords> {
  const now = new Date();
  // The end lies ahead, in case the service's clock does.
  const month = { start: Date.UTC(now.getUTCFullYear(), now.getUTCMonth()), end: now.getTime() + DAY_MS };
  const [workspace, users, devices, tickets, auditLogs, usage] = await Promise.all([
    customer.workspaces.get({ signal }),
    customer.users.list({}, { signal }).toArray(),
    customer.devices.list({}, { signal }).toArray(),
    customer.tickets.list({}, { signal }).toArray(),
    customer.auditLogs.search({}, { signal }).toArray(),
    customer.usage.list(month, { signal }).toArray(),
  ]);
  return { workspace, users, devices, tickets, auditLogs, usage };
}

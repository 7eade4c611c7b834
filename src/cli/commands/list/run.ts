import {
  listAcross,
  listAdmins,
  listAuditLogs,
  listDevices,
  listTickets,
  listUsers,
  type WorkspaceRecord,
} from '../../../msp/index.js';
import { isEpochMs } from '../../../platform/time.js';
import { BadInput, flagFor } from '../../errors.js';
import { admins, devices, type Kind, shown, tickets, users, webhooks } from '../../records/kinds.js';
import { FILTERS, filterOptions, listOptions } from '../../records/list-options.js';
import { ownerOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const OWNER = ['customer', 'workspaceId'];

/** Gives how many records it printed. */
async function print<Item extends object>(
  { results }: Session,
  kind: Kind<Item>,
  list: AsyncIterable<WorkspaceRecord<Item>>,
): Promise<number> {
  let count = 0;
  async function* records(): AsyncGenerator<object> {
    for await (const { workspace, record } of list) {
      count++;
      yield { ...shown(kind, record), ...ownerOf(workspace) };
    }
  }
  await results.stream(records(), [...OWNER, ...kind.columns]);
  return count;
}

/** No field of an audit record is documented, so a table has every field that was seen, and must wait for the last. */
async function printAuditLog(
  session: Session,
  list: AsyncIterable<WorkspaceRecord<object>>,
): Promise<number> {
  if (session.results.format.startsWith('json')) return print(session, { columns: [] }, list);
  const rows: object[] = [];
  const columns = new Set(OWNER);
  for await (const { workspace, record } of list) {
    const fields = Object.entries(record).map(([name, value]) => [
      name,
      isEpochMs(value) ? new Date(value).toJSON() : value,
    ]);
    for (const [name] of fields) columns.add(name);
    rows.push({ ...Object.fromEntries(fields), ...ownerOf(workspace) });
  }
  await session.results.write(rows, [...columns]);
  return rows.length;
}

export async function run(session: Session, flags: Flags, what: keyof typeof FILTERS): Promise<void> {
  const { client, messages } = session;
  const own: readonly string[] = FILTERS[what];
  const stray = Object.values(FILTERS)
    .flat()
    .find((name) => flags[name] !== undefined && !own.includes(name));
  if (stray) throw new BadInput(`${flagFor(stray)} is no filter for ${what}. Leave it out.`);

  const scope = await scopeOf(session, flags);
  const options = { ...filterOptions(session, flags, what), ...scope };
  const count = await {
    users: () => print(session, users, listUsers(client, options)),
    devices: () => print(session, devices, listDevices(client, options)),
    tickets: () => print(session, tickets, listTickets(client, options)),
    admins: () => print(session, admins, listAdmins(client, options)),
    webhooks: () =>
      print(
        session,
        webhooks,
        listAcross(client, (customer, _, call) => customer.webhooks.list(call), {
          ...listOptions(session),
          ...scope,
        }),
      ),
    'audit-logs': () => printAuditLog(session, listAuditLogs(client, options)),
  }[what]();
  if (count === 0 && messages.isSuccess && !flags.customer && !flags.all && !flags.below)
    messages.tell(`No ${what} were found in your own workspace. For your customers', add --all.`);
}

import type { SecurityApiClient, Ticket } from '../../../index.js';
import { listAcross, type WorkspaceRecord } from '../../../msp/index.js';
import type { ScopeFlags } from '../../flags/shared.js';
import { labelOf, ownerOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const LISTS = {
  users: { resource: 'users', columns: ['id', 'email', 'name', 'protectedUser'] },
  devices: {
    resource: 'devices',
    columns: ['enrollmentCode', 'hostname', 'osType', 'osVersion', 'appVersion', 'activationTime'],
  },
  tickets: {
    resource: 'tickets',
    columns: ['id', 'ticketType', 'creationTime', 'processed'],
  },
  admins: { resource: 'portalUsers', columns: ['id', 'email', 'firstName', 'lastName', 'inviteSentOn'] },
} as const;

/** A column has the same name at the top of the JSON record. */
const lifted = ({ ticketDetails }: Partial<Ticket>): object | undefined =>
  ticketDetails
    ? { creationTime: ticketDetails.creationTime, processed: ticketDetails.processed }
    : undefined;

/** One list of each workspace that the flags choose. A workspace that fails is told, and stops no other. */
export async function* listInScope<Item>(
  session: Session,
  flags: ScopeFlags,
  open: (client: SecurityApiClient, options: { signal: AbortSignal }) => AsyncIterable<Item>,
): AsyncGenerator<WorkspaceRecord<Item>> {
  yield* listAcross(session.client, (client, _, options) => open(client, options), {
    ...session.job,
    ...(await scopeOf(session, flags)),
    onError: (error, { workspace }) => session.messages.fail(error, labelOf(workspace)),
  });
}

export async function run(session: Session, flags: Flags, what: keyof typeof LISTS): Promise<void> {
  const { resource, columns } = LISTS[what];
  async function* records(): AsyncGenerator<object> {
    const found = listInScope<object>(session, flags, (client, options) =>
      client[resource].list({}, options),
    );
    for await (const { workspace, record } of found)
      yield { ...record, ...lifted(record), ...ownerOf(workspace) };
  }
  await session.results.stream(records(), ['customer', 'workspaceId', ...columns]);
}

import { type SecurityApiClient, type Ticket, TicketAction } from '../../index.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { contentHash } from '../../state/content-hash.js';
import type { Look } from '../apply/change.js';
import { actOnRecords } from './act-on-records.js';
import type { ActionOptions, ActionReport, RecordsToActOn } from './options.js';
import type { RecordAction, RecordKind } from './record-change.js';

const operation = 'actOnTickets';
const CLOSE = 'markAsProcessed';

const TICKETS: RecordKind<Ticket> = {
  idField: 'id',
  idOf: ({ id }) => id,
  list: (client, options) => client.tickets.list({}, options),
};

/** A closed ticket may leave the list. */
function isClosed([ticket]: Ticket[]): Look {
  const processed = ticket?.ticketDetails?.processed;
  if (typeof processed !== 'boolean') return 'unknown';
  return processed ? 'holds' : 'due';
}

function nameOf(body: TicketAction): string {
  if (typeof body.eventAction !== 'string' || body.metadata) return `act ${contentHash(body).toString(36)}`;
  return body.eventAction === CLOSE ? 'close' : body.eventAction;
}

/**
 * Closes each ticket, or sends it what `tickets.performAction` takes, at most once in a job. **The API cannot reopen a
 * ticket, and another action can change a customer's data or policy.** Only closing is read back. It rejects only
 * before anything is sent, as when an unfinished job needs `resume` or `again`, so **check `ok`**.
 */
export async function actOnTickets(
  client: SecurityApiClient,
  tickets: RecordsToActOn<Ticket>,
  action: 'close' | TicketAction,
  options: ActionOptions<Ticket>,
): Promise<ActionReport<Ticket>> {
  if (typeof action === 'string' && action !== 'close')
    throw invalidInput(
      operation,
      [{ path: [], message: "must be 'close' or { eventAction }" }],
      'the action',
    );
  const body =
    action === 'close' ? { eventAction: CLOSE } : checkInput(operation, TicketAction, action, 'the action');
  const does: RecordAction<Ticket> = {
    kind: TICKETS,
    name: `tickets ${nameOf(body)}`,
    opposites: [],
    isHarmlessTwice: false,
    isRepeatable: () => false,
    ...(body.eventAction === CLOSE && { look: isClosed }),
    send: async (customer, { id }, _, call) => void (await customer.tickets.performAction(id, body, call)),
  };
  return actOnRecords(operation, client, tickets, does, options);
}

import { type Ticket, TicketAction } from '../../../index.js';
import { actOnTickets, listTickets } from '../../../msp/index.js';
import { checkInput } from '../../../schema/check.js';
import { clip } from '../../../schema/validation.js';
import { readJson } from '../../../table/read-json.js';
import type { Kind } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput, withFileName } from '../../errors.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const CLOSE = 'markAsProcessed';

const TICKETS: Kind<Ticket> = {
  name: 'tickets',
  list: listTickets,
  idField: 'id',
  show: ({ id, ticketType, ticketDetails }) => ({
    id,
    ticketType,
    creationTime: ticketDetails?.creationTime,
  }),
  labelOf: ({ id }) => id,
};

async function readBody({ files }: Session, file: string): Promise<TicketAction> {
  const bytes = await files.readBytes(file);
  const source = { operation: 'actOnTickets', name: 'the file' };
  return withFileName(file, () =>
    checkInput(source.operation, TicketAction, readJson(source, bytes), source.name),
  );
}

export async function run(
  session: Session,
  flags: Flags,
  name: string,
  ids: string[] | undefined,
): Promise<void> {
  if ((name === 'act') !== Boolean(flags.input))
    throw new BadInput('act needs --input, a JSON file with the eventAction, and no other action takes it.');
  const body = flags.input
    ? await readBody(session, flags.input)
    : { eventAction: name === 'close' ? CLOSE : name };
  const closes = body.eventAction === CLOSE;
  return runAction(
    session,
    flags,
    {
      kind: TICKETS,
      harm: closes ? 'close, with no way to reopen,' : `do ${clip(JSON.stringify(body.eventAction))} on`,
      removesAs: closes ? 'tickets close' : undefined,
      act: (tickets, options) => actOnTickets(session.client, tickets, body, options),
    },
    ids,
  );
}

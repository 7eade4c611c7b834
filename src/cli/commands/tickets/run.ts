import type { Ticket } from '../../../index.js';
import type { Action } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import { tickets } from '../../records/kinds.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const CLOSE = 'markAsProcessed';

function actionOf(eventAction: string): Action<Ticket> {
  const action: Action<Ticket> = {
    kind: tickets,
    id: ['action', eventAction],
    send: (client, { id }, options) => client.tickets.performAction(id, { eventAction }, options),
  };
  // What the other actions do is not documented, and some may delete mail or files.
  if (eventAction !== CLOSE) return { ...action, harm: `do ${eventAction} on` };
  return { ...action, holds: (ticket) => ticket?.ticketDetails?.processed ?? undefined };
}

export function run(session: Session, flags: Flags, name: string, ids: string[] | undefined): Promise<void> {
  if (/^(list)?$/i.test(name))
    throw new BadInput('tickets takes an action, such as close. To see tickets, run list tickets.');
  const eventAction = name.toLowerCase() === 'close' ? CLOSE : name;
  if (eventAction !== CLOSE)
    session.messages.tell(
      `Warning: "${name}" goes to the service as typed, and its effect is not checked. To close tickets, type close.`,
    );
  return runAction(session, flags, actionOf(eventAction), ids);
}

import * as z from 'zod';
import { byId, paged, parse, Required, refuse, route } from '../route.js';
import type { MockTicket } from '../state.js';

const Action = z.object({
  eventAction: z.union([Required, z.looseObject({})]),
  metadata: z.looseObject({}).optional(),
});

function offeredBy({ processedTime, offers, ticketType }: MockTicket): string[] {
  if (processedTime !== undefined) return [];
  return (
    offers ?? [
      'markAsProcessed',
      ...(ticketType === 'sensitiveDataShared' ? ['addToDataGovernancePermissions'] : []),
    ]
  );
}

const letters = (label: unknown): string => String(label).replaceAll(' ', '').toLowerCase();

export const ticketRoutes = {
  'tickets.list': route('get', '/v1/tickets', ({ workspace, query }) =>
    paged(query, workspace.tickets, ({ id, ticketType, creationTime, processedTime, ticketDetails }) => ({
      id,
      workspaceId: workspace.id,
      ticketType,
      _links: {},
      ticketDetails: {
        creationTime,
        firstEventTime: creationTime,
        lastEventTime: creationTime,
        violatedDataTypes: [],
        ...ticketDetails,
        processed: processedTime !== undefined,
        processedTime,
      },
    })),
  ),

  'tickets.summary': route('get', '/v1/tickets/summary', ({ workspace }) => {
    const counts: Record<string, number> = {};
    for (const { ticketType } of workspace.tickets) counts[ticketType] = (counts[ticketType] ?? 0) + 1;
    return counts;
  }),

  'tickets.listActions': route('get', '/v1/tickets/:id/actions', ({ workspace, id }) =>
    offeredBy(byId(workspace.tickets, id)).join(','),
  ),

  'tickets.performAction': route('post', '/v1/tickets/:id/actions', ({ workspace, id, body, now, audit }) => {
    const ticket = byId(workspace.tickets, id);
    const { eventAction } = parse(Action, body);
    const offered = offeredBy(ticket);
    const isAsked = (name: string): boolean =>
      typeof eventAction === 'string'
        ? name === eventAction
        : letters(name) === letters(eventAction['uiView']);
    if (!offered.some(isAsked))
      refuse(400, `This ticket offers ${offered.join(', ') || 'no action, since it is closed'}`);
    ticket.actions.push(eventAction);
    ticket.processedTime = now;
    audit('ticketAction', id);
    return { ticketActionsStatus: 'done' };
  }),
};

import * as z from 'zod';
import { byId, paged, parse, Required, route } from '../route.js';

const Action = z.object({
  eventAction: z.union([Required, z.looseObject({})]),
  metadata: z.optional(z.looseObject({})),
});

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
    byId(workspace.tickets, id).processedTime === undefined ? 'markAsProcessed' : '',
  ),

  'tickets.performAction': route('post', '/v1/tickets/:id/actions', ({ workspace, id, body, now, audit }) => {
    const ticket = byId(workspace.tickets, id);
    ticket.actions.push(parse(Action, body).eventAction);
    ticket.processedTime ??= now;
    audit('ticketAction', id);
    return { ticketActionsStatus: 'done' };
  }),
};

import * as z from 'zod';
import type { Call } from '../call/call.js';
import type { CallOptions } from '../call/call-options.js';
import { path } from '../call/path.js';
import { ListParams } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { strictObject, Text } from '../schema/validation.js';
import { flag, maybe, number, openEnum, reply, text, undocumented } from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';

/** A security event. Most of its fields are inferred from the vendor's log export. */
export const Ticket = reply({
  id: z.string(),
  workspaceId: text,
  ticketType: maybe(openEnum(z.literal('emailPhishing'))),
  /** Links to the audit records of the latest automatic remediation. */
  _links: undocumented,
  ticketDetails: maybe(
    reply({
      affectedUser: undocumented,
      service: undocumented,
      locations: undocumented,
      emailMetadata: maybe(
        reply({
          subject: text,
          senderEmail: text,
          senderIp: text,
          recipients: undocumented,
          processedMessages: undocumented,
        }),
      ),
      filesMetadata: undocumented,
      firstEventTime: number,
      lastEventTime: number,
      creationTime: number,
      /** True once the ticket is closed. */
      processed: flag,
      processedTime: number,
      ticketTrigger: undocumented,
      violatedDataTypes: maybe(z.array(z.unknown())),
    }),
  ),
});
export interface Ticket extends z.infer<typeof Ticket> {}

type KnownMetadata = { selectedSubEventTriggers?: readonly unknown[] | null | undefined };
// A union, because a caller's interface does not fit an index signature.
type Metadata = KnownMetadata | (KnownMetadata & Record<string, unknown>);
const Metadata: z.ZodType<Metadata, Metadata> = z.looseObject({
  selectedSubEventTriggers: maybe(z.array(z.unknown())),
});

export const TicketAction = strictObject({
  /** The vendor shows both a name, such as `markAsProcessed`, and an object. Either is sent as given. */
  eventAction: z.union(
    [
      openEnum(z.enum(['markAsProcessed', 'addToDataGovernancePermissions'])).check(z.minLength(1)),
      strictObject({ uiView: Text.optional(), type: Text.optional() }).refine(
        ({ uiView, type }) => uiView ?? type,
        'must have uiView or type',
      ),
    ],
    'must be a name such as markAsProcessed, or { uiView, type }',
  ),
  /** Any keys. `addToDataGovernancePermissions` takes `selectedSubEventTriggers`, from the ticket's `violatedDataTypes`. */
  metadata: Metadata.optional(),
});
export interface TicketAction extends z.input<typeof TicketAction> {}

export const TicketActionResult = reply({ ticketActionsStatus: undocumented });
export interface TicketActionResult extends z.infer<typeof TicketActionResult> {}

const list = listEndpoint('/v1/tickets', ListParams, Ticket, 'id');

export class Tickets extends Resource {
  /** Lists this workspace's tickets. No filter is documented; pass any that you know in `options.query`. */
  list(params?: ListParams, options?: CallOptions): PagedList<Ticket> {
    return this.paged('tickets.list', list, params, options);
  }

  /** Reads tickets grouped by protection component. The shape is not documented, and comes back untouched. */
  summary(options?: CallOptions): Promise<unknown> {
    return this.call('read', 'tickets.summary', options, (call) => call.send('GET', '/v1/tickets/summary'));
  }

  /** Reads the actions that a ticket offers. The shape is not documented, and comes back untouched. */
  listActions(id: string, options?: CallOptions): Promise<unknown> {
    return this.call('read', 'tickets.listActions', options, (call) =>
      call.send('GET', path`/v1/tickets/${id}/actions`),
    );
  }

  /** Acts on a ticket. **An action can change a customer's data or policy.** */
  performAction(id: string, action: TicketAction, options?: CallOptions): Promise<TicketActionResult> {
    return this.call('unsafe', 'tickets.performAction', options, (call) =>
      act(call, id, call.check(TicketAction, action)),
    );
  }

  /** Closes a ticket, with the action `markAsProcessed`. **The API cannot reopen it.** */
  close(id: string, options?: CallOptions): Promise<TicketActionResult> {
    return this.call('unsafe', 'tickets.close', options, (call) =>
      act(call, id, { eventAction: 'markAsProcessed' }),
    );
  }
}

const act = (call: Call, id: string, body: TicketAction): Promise<TicketActionResult> =>
  call.send('POST', path`/v1/tickets/${id}/actions`, {
    body,
    returns: TicketActionResult,
    // The reply has no required field, so an empty body or a bare status name is a success too.
    reshape: (answer) => (typeof answer === 'string' ? {} : (answer ?? {})),
  });

import * as z from 'zod';
import type { SecurityApiClient, Ticket } from '../../index.js';
import { shareMistyped } from '../../names/spellings.js';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { type FilterWarning, ifGiven, ifPresent, warning } from './filter.js';
import { byPatterns, hasWildcard, Patterns } from './patterns.js';
import { byTime, periodRule, periodShape } from './period.js';
import { listShape, type RecordList, recordList } from './record-list.js';

const operation = 'listTickets';

const TicketFilters = strictObject({
  ...listShape,
  ...periodShape,
  /** `true` for open tickets only, and `false` for closed ones. */
  open: z.optional(z.boolean()),
  /** A type such as `'emailPhishing'`, or several, in any letter case. `*` and `?` are wildcards. */
  type: z.optional(Patterns),
}).check(periodRule);
/** The filters and options of `listTickets`. `since` and `until` go by when a ticket was created. */
export interface TicketFilters extends z.input<typeof TicketFilters> {}

/** About two letters of a type's name. */
const MAX_SHARE_MISTYPED = 1 / 6;

const resembles = (typed: string, type: string): boolean =>
  type.includes(typed) || shareMistyped(typed, type) <= MAX_SHARE_MISTYPED;

/** No list of the types is documented, and a quiet day lacks most. So only one that resembles another is a mistake. */
function unusedType(typed: string, seen: string[]): FilterWarning | undefined {
  if (seen.length === 0) return undefined;
  const isMistake =
    !hasWildcard(typed) && seen.some((type) => resembles(typed.toLowerCase(), type.toLowerCase()));
  return warning('type', `No ticket has the type ${clip(typed)}. There are: ${seen.join(', ')}.`, isMistake);
}

/**
 * The tickets that pass every filter, in every workspace below the client's. It reads as `listAcross` does. The loop
 * ends by throwing if a workspace failed, a type looks misspelt, or a ticket lacks a filter's field.
 */
export function listTickets(client: SecurityApiClient, filters: TicketFilters = {}): RecordList<Ticket> {
  const { open, type, since, until, ...options } = checkInput(operation, TicketFilters, filters);
  return recordList<Ticket>(client, options, {
    operation,
    open: (customer, call) => customer.tickets.list({}, call),
    filters: () => [
      ifGiven(open, {
        option: 'open',
        field: 'processed',
        passes: ({ ticketDetails }) => ifPresent(ticketDetails?.processed, (closed) => closed !== open),
      }),
      byPatterns('type', 'ticketType', type, unusedType),
      byTime({ since, until }, 'creationTime', ({ ticketDetails }) => ticketDetails?.creationTime),
    ],
  });
}

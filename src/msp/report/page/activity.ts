import type { Ticket } from '../../../index.js';
import { groupBy } from '../devices.js';
import { isOpen } from '../report-row.js';
import type { Review } from '../review.js';
import { headline, NOT_READ, table } from './figures.js';
import { html, type Markup } from './markup.js';
import { weekChart } from './week-chart.js';
import { counted, duration, figure, quoted, typeName } from './words.js';

const closedOf = (tickets: Ticket[]): Ticket[] => tickets.filter((ticket) => !isOpen(ticket));

/** How long each closed ticket was open, shortest first, for those that show it. */
const timesToClose = (tickets: Ticket[]): number[] =>
  closedOf(tickets)
    .map(({ ticketDetails }) => (ticketDetails?.processedTime ?? 0) - (ticketDetails?.creationTime ?? 0))
    .filter((ms) => ms >= 0)
    .sort((a, b) => a - b);

/** At least half took no longer. */
const median = (times: number[]): string | undefined => {
  const middle = times[Math.ceil(times.length / 2) - 1];
  return middle === undefined ? undefined : duration(middle);
};

/** The tickets that were raised in the period: how many, how many are closed, and how quickly. */
export function activity({ row, tickets: all = [], since, now }: Review): Markup {
  if (row.openTickets === null) return html`<p>${NOT_READ}.</p>`;
  const tickets = all.filter(({ ticketDetails }) => (ticketDetails?.creationTime ?? -1) >= since);
  if (tickets.length === 0) return html`<p>No security events are on record for this period.</p>`;

  const closed = closedOf(tickets).length;
  const times = timesToClose(tickets);
  const typical = median(times);
  const types = groupBy(tickets, typeName).sort(([, a], [, b]) => b.length - a.length);
  const share = `${Math.floor((100 * closed) / tickets.length)}% of them`;
  const basis = times.length === closed ? 'closed events' : `${figure(times.length)} that show a time`;
  return html`<dl class="figures">
    ${headline('Security events caught', figure(tickets.length), `of ${counted(types.length, 'type')}`)}
    ${headline('Closed', figure(closed), share)}
    ${typical && headline('Typical time to close', typical, times.length > 1 ? `or less, for half of the ${basis}` : 'from one event')}
  </dl>
  ${weekChart(tickets, since, now)}
  ${table(
    ['Type of event', 'Caught', 'Closed', 'Typical time to close'],
    types.map(([type, group]) => [
      quoted(type),
      figure(group.length),
      figure(closedOf(group).length),
      median(timesToClose(group)) ?? '–',
    ]),
    'counts',
  )}`;
}

import type { Ticket } from '../../../index.js';
import { DAY_MS } from '../../../platform/time.js';
import { isOpen } from '../report-row.js';
import { type Content, html, type Markup } from './markup.js';
import { figure, mediumDate, shortDate } from './words.js';

const WEEK_MS = 7 * DAY_MS;
const [WIDTH, TOP, BASE, HEIGHT] = [720, 16, 116, 136];
const MAX_BAR_WIDTH = 34;
/** The room that a date with its year, a date and a count need. */
const [LONG_DATE_WIDTH, DATE_WIDTH, COUNT_WIDTH] = [90, 50, 26];

const key = (kind: string, text: string): Markup =>
  html`<svg width="10" height="10" aria-hidden="true"><rect class="${kind}" x=".5" y=".5" width="9" height="9"/></svg>${text}`;

/** A bar for each week from `since`, with the tickets that were raised in it. The last week may be short. */
export function weekChart(tickets: Ticket[], since: number, now: number): Markup {
  const weeks = Array.from({ length: Math.floor((now - since) / WEEK_MS) + 1 }, () => ({
    raised: 0,
    open: 0,
  }));
  for (const ticket of tickets) {
    // The service's clock may be ahead of ours.
    const week =
      weeks[Math.floor((Math.min(now, ticket.ticketDetails?.creationTime ?? now) - since) / WEEK_MS)];
    if (week) week.raised++;
    if (week && isOpen(ticket)) week.open++;
  }

  const step = WIDTH / weeks.length;
  const width = Math.min(MAX_BAR_WIDTH, step * 0.7);
  const unit = (BASE - TOP) / Math.max(...weeks.map(({ raised }) => raised));
  const [date, room] = weeks.length > 52 ? [mediumDate, LONG_DATE_WIDTH] : [shortDate, DATE_WIDTH];
  const datesEvery = Math.ceil(room / step);

  const bars = weeks.map(({ raised, open }, at): Content => {
    const x = (at + 0.5) * step;
    const part = (kind: string, top: number, count: number): Content =>
      count > 0 &&
      html`<rect class="${kind}" x="${(x - width / 2).toFixed(1)}" y="${(BASE - top * unit).toFixed(1)}" width="${width.toFixed(1)}" height="${(count * unit).toFixed(1)}"/>`;
    const label = (y: number, text: string): Markup =>
      html`<text x="${x.toFixed(1)}" y="${y.toFixed(1)}">${text}</text>`;
    const hasDate = at % datesEvery === 0 && x > room / 2 && x < WIDTH - room / 2;
    return [
      part('open', raised, open),
      part('closed', raised - open, raised - open),
      raised > 0 && step >= COUNT_WIDTH && label(BASE - raised * unit - 4, figure(raised)),
      hasDate && label(HEIGHT - 5, date(since + at * WEEK_MS)),
    ];
  });
  const hasOpen = weeks.some(({ open }) => open > 0);
  return html`<figure>
    <figcaption><b>Events by week</b><span>${key('closed', 'Closed')}${hasOpen && key('open', 'Open')}</span></figcaption>
    <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Events in each week: ${weeks.map(({ raised }) => raised).join(', ')}">${bars}<path d="M0 ${BASE}H${WIDTH}"/></svg>
  </figure>`;
}

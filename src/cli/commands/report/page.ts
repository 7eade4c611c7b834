import { nameOf } from '../../scope.js';
import { findingsOf } from './attention.js';
import { agentTable, ticketTable } from './bar-tables.js';
import { type Content, html, type Markup } from './markup.js';
import { HISTORY_DAYS, type Review } from './review.js';
import { seatChart, seatLegend } from './seat-chart.js';
import { STYLES } from './styles.js';
import { counted, figure, listed, longDate, NOT_READ, quoted, spelledOut } from './words.js';

/** The page that an MSP hands a customer: one file, with no script and nothing to fetch. */
export function reviewPage(review: Review): string {
  const { workspace, row, now } = review;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Security review: ${nameOf(workspace)}</title>
<style>${STYLES}</style>
</head>
<body>
<main>
  <header>
    <div><p class="kind">Security review</p><h1>${quoted(nameOf(workspace))}</h1></div>
    <p class="when"><b>${longDate(now)}</b><br>${row.domain && quoted(row.domain)}</p>
  </header>
  ${row.error && html`<p class="notice"><b>This review is incomplete.</b> What could not be read is marked, and is not counted as zero.</p>`}
  ${headlineFigures(review)}
  <section><h2>Needs attention</h2>${attention(review)}</section>
  ${seats(review)}
  <div class="pair">
    <section><h2>Tickets by type</h2>${tickets(review)}</section>
    <section><h2>Agent versions</h2>${agents(review)}</section>
  </div>
  <footer>
    <p><b>Bundles:</b> ${bundles(review)}.</p>
    <p>Seats come from daily records, which can lag by a day. Tickets are all those on record. An agent is behind if another of these devices has a newer one. Dates are in UTC.</p>
  </footer>
</main>
</body>
</html>
`.source;
}

const none = (text: string): Markup => html`<p class="none">${text}.</p>`;

function headline(title: string, value: number | null, note: Content): Markup {
  if (value === null)
    return html`<div><dt>${title}</dt><dd class="value unread">–</dd><dd>${NOT_READ}</dd></div>`;
  return html`<div><dt>${title}</dt><dd class="value">${figure(value)}</dd><dd>${note}</dd></div>`;
}

function headlineFigures({ row, workspace, tickets = [] }: Review): Markup {
  const systems = Object.entries({
    Windows: row.windowsDevices,
    macOS: row.macOsDevices,
    Linux: row.linuxDevices,
    Android: row.androidDevices,
    iOS: row.iosDevices,
    other: row.otherDevices,
  }).flatMap(([name, count]) => (count ? `${figure(count)}\u00a0${name}` : []));
  const everyone = (row.protectedUsers ?? 0) + (row.unprotectedUsers ?? 0);
  const limit = row.userLimit !== null && html`<br>The limit is ${figure(row.userLimit)}`;
  const invited = workspace.pendingAdminEmails?.length;
  return html`<dl class="figures">
    ${headline('Protected users', row.protectedUsers, everyone > 0 && [`of ${counted(everyone, 'user')}`, limit])}
    ${headline('Devices', row.devices, systems.join(', '))}
    ${headline('Open tickets', row.openTickets, tickets.length > 0 && `of ${figure(tickets.length)} on record`)}
    ${headline('Admins', row.admins, invited ? `${counted(invited, 'invitation')} open` : '')}
  </dl>`;
}

function attention(review: Review): Markup {
  const findings = findingsOf(review);
  if (findings.length === 0)
    return none(review.row.error ? 'Nothing, among what could be read' : 'Nothing needs attention');
  const items = findings.map(({ title, detail }) => html`<li><b>${title}</b><span>${detail}</span></li>`);
  return html`<ul class="findings">${items}</ul>`;
}

function seats(review: Review): Markup {
  const chart = seatChart(review);
  return html`<section>
    <h2>Seats over ${HISTORY_DAYS} days ${chart && seatLegend}</h2>
    ${chart ?? none(review.history ? 'No seats are on record for these days' : NOT_READ)}
  </section>`;
}

function tickets({ row, tickets = [] }: Review): Markup {
  if (row.openTickets === null) return none(NOT_READ);
  return tickets.length > 0 ? ticketTable(tickets) : none('No tickets');
}

function agents({ row, devices = [] }: Review): Markup {
  if (row.devices === null) return none(NOT_READ);
  return devices.length > 0 ? agentTable(devices, row.newestAgent) : none('No devices');
}

function bundles({ row }: Review): Content {
  if (!row.bundles) return NOT_READ;
  return row.bundles.length > 0 ? listed(row.bundles.map(spelledOut)) : 'None';
}

import { scaleLinear } from 'd3-scale';
import type { Device, Ticket } from '../../../index.js';
import { hasVersion, isBehind, isOpen } from '../../../msp/report/report-row.js';
import { compareVersions } from '../../../names/versions.js';
import { type Content, html, type Markup } from './markup.js';
import { figure, quoted, spelledOut } from './words.js';

/** A row's bar has a solid part, for what needs attention, and an outlined part. */
interface Row {
  label: Content;
  solid: number;
  outlined: number;
}

/** Further rows are added up in the last. */
const MAX_ROWS = 7;
const BAR_WIDTH = 84;
/** So that 1 among thousands still shows. */
const MIN_BAR_WIDTH = 1.5;

const sum = (rows: Row[], part: 'solid' | 'outlined'): number =>
  rows.reduce((total, row) => total + row[part], 0);

function withRestAddedUp(rows: Row[], rest: string): Row[] {
  if (rows.length <= MAX_ROWS) return rows;
  const others = rows.slice(MAX_ROWS - 1);
  const label = `${figure(others.length)} ${rest}`;
  return [
    ...rows.slice(0, MAX_ROWS - 1),
    { label, solid: sum(others, 'solid'), outlined: sum(others, 'outlined') },
  ];
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return [...groups];
}

const bar = (kind: 'solid' | 'outlined', x: number, width: number): Content =>
  width > 0 &&
  html`<rect class="${kind}" x="${(x + 0.5).toFixed(1)}" y="0.5" width="${width.toFixed(1)}" height="9"/>`;

const key = (kind: 'solid' | 'outlined'): Markup =>
  html`<svg width="10" height="10" aria-hidden="true">${bar(kind, 0, 9)}</svg>`;

/** The columns of figures beside the bars. */
type Columns = [title: Content, figureOf: (row: Row) => number][];

function barTable(title: string, columns: Columns, rows: Row[]): Markup {
  const scale = scaleLinear([0, Math.max(...rows.map((row) => row.solid + row.outlined))], [0, BAR_WIDTH]);
  const widthOf = (count: number): number => count && Math.max(scale(count), MIN_BAR_WIDTH);
  const bars = ({ solid, outlined }: Row): Content => [
    bar('outlined', widthOf(solid), widthOf(outlined)),
    bar('solid', 0, widthOf(solid)),
  ];
  return html`<table>
    <thead><tr><th colspan="2">${title}</th>${columns.map(([heading]) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(
      (row) => html`<tr>
        <th scope="row">${row.label}</th>
        <td><svg width="${BAR_WIDTH + 3}" height="10" aria-hidden="true">${bars(row)}</svg></td>
        ${columns.map(([, figureOf]) => html`<td>${figure(figureOf(row))}</td>`)}
      </tr>`,
    )}</tbody>
  </table>`;
}

/** Every ticket must say whether it is open. */
export function ticketTable(tickets: Ticket[]): Markup {
  const rows = groupBy(tickets, ({ ticketType }) => ticketType || 'No type')
    .map(([type, group]) => {
      const open = group.filter(isOpen).length;
      return { label: quoted(spelledOut(type)), solid: open, outlined: group.length - open };
    })
    .sort((a, b) => b.solid - a.solid || b.outlined - a.outlined);
  const columns: Columns = [
    [html`${key('solid')} Open`, ({ solid }) => solid],
    [html`${key('outlined')} Closed`, ({ outlined }) => outlined],
  ];
  return barTable('Type', columns, withRestAddedUp(rows, 'other types'));
}

export function agentTable(devices: Device[], newest: string | null): Markup {
  const rows = groupBy(devices.filter(hasVersion), ({ appVersion }) => appVersion ?? '')
    .sort(([a], [b]) => compareVersions(b, a) ?? 0)
    .map(([version, group]) => {
      const behind = group.filter((device) => isBehind(device, newest)).length;
      const label = html`${quoted(version)} <small>${behind > 0 ? 'behind' : 'newest'}</small>`;
      return { label, solid: behind, outlined: group.length - behind };
    });
  const unknown = devices.filter((device) => !hasVersion(device)).length;
  return barTable(
    'Version',
    [['Devices', (row) => row.solid + row.outlined]],
    [
      ...withRestAddedUp(rows, 'older versions'),
      ...(unknown > 0 ? [{ label: 'Not reported', solid: unknown, outlined: 0 }] : []),
    ],
  );
}

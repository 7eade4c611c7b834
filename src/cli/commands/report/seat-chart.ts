import { scaleLinear, scaleUtc } from 'd3-scale';
import { type SeatDay, startOfDay } from '../../../msp/report/seat-history.js';
import { DAY_MS } from '../../../platform/time.js';
import { html, type Markup } from './markup.js';
import type { Review } from './review.js';
import { counted, figure, longDate, shortDate } from './words.js';

const [WIDTH, HEIGHT] = [720, 168];
/** The lines' own area. Around it are the axes' labels, and on the right the lines' names. */
const PLOT = { left: 46, right: 612, top: 12, bottom: 144 };
const LABEL_HEIGHT = 14;
/** A limit further above the lines than this many times would flatten them, and is not drawn. */
const MAX_LIMIT_RATIO = 2;

interface Series {
  noun: 'user' | 'device';
  points: { day: number; seats: number }[];
}

const seriesOf = (history: SeatDay[]): Series[] =>
  (['user', 'device'] as const)
    .map((noun) => ({
      noun,
      points: history.flatMap(({ day, [`${noun}s` as const]: seats }) =>
        seats === null ? [] : { day, seats },
      ),
    }))
    .filter(({ points }) => points.length > 0);

/** The chart in words, for its caption and for a screen reader. */
function describe({ noun, points }: Series): string {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return '';
  if (first === last) return `${counted(first.seats, `protected ${noun}`)} on ${longDate(first.day)}.`;
  if (points.every(({ seats }) => seats === first.seats))
    return `Protected ${noun}s stayed at ${figure(first.seats)}.`;
  const peak = Math.max(...points.map(({ seats }) => seats));
  const withPeak = peak > Math.max(first.seats, last.seats) ? `, with a peak of ${figure(peak)}` : '';
  return `Protected ${noun}s went from ${figure(first.seats)} to ${figure(last.seats)}${withPeak}.`;
}

/** Moves labels up until none overlaps the one below it. */
function spreadOut<Label extends { y: number }>(labels: Label[]): Label[] {
  let free = PLOT.bottom;
  return labels
    .toSorted((a, b) => b.y - a.y)
    .map((label, at, { length }) => {
      const roomAbove = (length - 1 - at) * LABEL_HEIGHT;
      const y = Math.max(Math.min(label.y, free), PLOT.top + roomAbove);
      free = y - LABEL_HEIGHT;
      return { ...label, y };
    });
}

const round = (value: number): number => Math.round(value * 10) / 10;

/** Users are a solid line and devices a dashed one, each named at its end, so that colour carries no meaning. */
export function seatChart({ history = [], since, now, row: { userLimit } }: Review): Markup | undefined {
  const series = seriesOf(history);
  if (series.length === 0) return undefined;
  const most = Math.max(...series.flatMap(({ points }) => points.map(({ seats }) => seats)));
  const limits = userLimit !== null && userLimit <= most * MAX_LIMIT_RATIO ? [userLimit] : [];
  const xScale = scaleUtc([since, startOfDay(now)], [PLOT.left, PLOT.right]);
  const yScale = scaleLinear([0, Math.max(most, ...limits, 4)], [PLOT.bottom, PLOT.top]).nice(4);
  const [x, y] = [(day: number) => round(xScale(day)), (seats: number) => round(yScale(seats))];

  const grid = yScale.ticks(4).map(
    (
      seats,
    ) => html`<path class="${seats === 0 ? 'axis' : 'grid'}" d="M${PLOT.left} ${y(seats)}H${PLOT.right}"/>
      <text x="${PLOT.left - 8}" y="${y(seats) + 4}" text-anchor="end">${figure(seats)}</text>`,
  );
  const dates = xScale
    .ticks(13)
    .filter((_, at) => at % 2 === 0)
    .map(
      (date) => html`<path class="axis" d="M${x(+date)} ${PLOT.bottom}v4"/>
        <text x="${x(+date)}" y="${HEIGHT - 6}" text-anchor="middle">${shortDate(date)}</text>`,
    );
  const lines = series.map(({ noun, points }) => {
    const isJoined = (at: number): boolean => (points[at]?.day ?? 0) - (points[at - 1]?.day ?? 0) === DAY_MS;
    // The line breaks where a day has no snapshot. A day with no neighbour, and the last day, are dots.
    const path = points.map(({ day, seats }, at) => `${isJoined(at) ? 'L' : 'M'}${x(day)} ${y(seats)}`);
    const dots = points
      .filter((_, at) => at === points.length - 1 || !(isJoined(at) || isJoined(at + 1)))
      .map(({ day, seats }) => html`<circle cx="${x(day)}" cy="${y(seats)}" r="3"/>`);
    return html`<g class="${noun}s"><path d="${path}"/>${dots}</g>`;
  });
  const labels = spreadOut([
    ...series.map(({ noun, points }) => {
      const seats = points.at(-1)?.seats ?? 0;
      return { kind: `${noun}s`, text: counted(seats, noun), y: y(seats) };
    }),
    ...limits.map((limit) => ({ kind: 'limit', text: `User limit ${figure(limit)}`, y: y(limit) })),
  ]).map(
    ({ kind, text, y }) => html`<text class="${kind}" x="${PLOT.right + 10}" y="${y + 4}">${text}</text>`,
  );

  const hasGap = history.some(({ day }, at) => day - (history[at - 1]?.day ?? day) > DAY_MS);
  const summary = series.map(describe).join(' ');
  return html`<figure>
    <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${summary}">
      ${grid}${dates}
      ${limits.map((limit) => html`<path class="limit" d="M${PLOT.left} ${y(limit)}H${PLOT.right}"/>`)}
      ${lines}${labels}
    </svg>
    <figcaption>${summary}${hasGap && ' A gap marks days with no record.'}</figcaption>
  </figure>`;
}

/** Which line is which. */
export const seatLegend = html`<span class="legend">${(['users', 'devices'] as const).map(
  (kind) =>
    html`<svg width="24" height="8" aria-hidden="true"><g class="${kind}"><path d="M0 4H24"/></g></svg>${kind}`,
)}</span>`;

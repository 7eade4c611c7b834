import * as z from 'zod';
import type { UsageItem } from '../../index.js';
import { isObject } from '../../schema/validation.js';
import { dayOf, type Month } from './month.js';

/** Adds up every platform that the service sent, known to us or not. */
export function platformTotal(platforms: unknown): number | null {
  if (!isObject(platforms)) return null;
  let total: number | null = null;
  for (const key in platforms) {
    const count = platforms[key];
    if (typeof count === 'number' && !key.startsWith('total')) total = (total ?? 0) + count;
  }
  return total;
}

const UNPAID_TYPES = ['initial', 'trial', 'freeze'];

/** `undefined` for a subscription type that is missing or new to us. */
export function isPaid({ subscriptionType }: UsageItem): boolean | undefined {
  const type = subscriptionType?.toLowerCase() ?? '';
  if (type === 'subscription') return true;
  return UNPAID_TYPES.includes(type) ? false : undefined;
}

type Ranking = (a: UsageItem, b: UsageItem) => number;

const users = (item: UsageItem): number => item.users?.protectedUsers ?? -1;
const devices = (item: UsageItem): number => platformTotal(item.devices?.protectedDevicesStats) ?? -1;
const mayBePaid = (item: UsageItem): number => Number(isPaid(item) !== false);

// Ties are broken too, so that the order of the items cannot matter.
const byUsers: Ranking = (a, b) => users(a) - users(b) || devices(a) - devices(b);
const byDevices: Ranking = (a, b) => devices(a) - devices(b) || users(a) - users(b);

/** Where no snapshot is paid, the latest says why. */
const paidFirst =
  (ranking: Ranking, last: Ranking): Ranking =>
  (a, b) =>
    mayBePaid(a) - mayBePaid(b) || (mayBePaid(a) ? ranking : last)(a, b);

type UsagePick = 'last' | 'peak' | 'lastPaid' | 'peakPaid';

function rankings(bySeats: Ranking): Record<UsagePick, Ranking> {
  const last: Ranking = (a, b) => a.time - b.time || bySeats(a, b);
  const peak: Ranking = (a, b) => bySeats(a, b) || a.time - b.time;
  return { last, peak, lastPaid: paidFirst(last, last), peakPaid: paidFirst(peak, last) };
}

export const Seats = z.enum(['protectedUsers', 'protectedDevices']);

const RANKINGS = { protectedUsers: rankings(byUsers), protectedDevices: rankings(byDevices) };

/** What a report keeps of one workspace's snapshots. Meeting a snapshot twice changes nothing. */
export interface SnapshotSummary {
  picked: UsageItem;
  /** Days of the month, from 1. */
  days: Set<number>;
  paidDays: Set<number>;
  /** Days with a snapshot that may or may not be paid. */
  doubtfulDays: Set<number>;
}

/** By workspace id. */
export type Summaries = Map<string, SnapshotSummary>;

export interface Rules {
  month: Month;
  pick: UsagePick;
  seats: z.infer<typeof Seats>;
}

export function addSnapshot(summaries: Summaries, item: UsageItem, rules: Rules): void {
  const { month } = rules;
  if (!(item.time >= month.start && item.time < month.end)) return;
  const summary = summaryFor(summaries, item, rules);
  const day = dayOf(month, item.time);
  const paid = isPaid(item);
  summary.days.add(day);
  if (paid) summary.paidDays.add(day);
  if (paid === undefined) summary.doubtfulDays.add(day);
}

export function addSummary(summaries: Summaries, other: SnapshotSummary, rules: Rules): void {
  const summary = summaryFor(summaries, other.picked, rules);
  for (const kind of ['days', 'paidDays', 'doubtfulDays'] as const)
    for (const day of other[kind]) summary[kind].add(day);
}

/** The workspace's summary, with `item` picked if it is the better snapshot. */
function summaryFor(summaries: Summaries, item: UsageItem, { pick, seats }: Rules): SnapshotSummary {
  let summary = summaries.get(item.workspaceId);
  if (!summary) {
    summary = { picked: item, days: new Set(), paidDays: new Set(), doubtfulDays: new Set() };
    summaries.set(item.workspaceId, summary);
  } else if (RANKINGS[seats][pick](item, summary.picked) > 0) summary.picked = item;
  return summary;
}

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
const bySize: Ranking = (a, b) => users(a) - users(b) || devices(a) - devices(b);
const last: Ranking = (a, b) => a.time - b.time || bySize(a, b);
const peak: Ranking = (a, b) => bySize(a, b) || a.time - b.time;

/** Where no snapshot is paid, the latest says why. */
const paidFirst =
  (ranking: Ranking): Ranking =>
  (a, b) =>
    mayBePaid(a) - mayBePaid(b) || (mayBePaid(a) ? ranking : last)(a, b);

const RANKINGS = { last, peak, lastPaid: paidFirst(last), peakPaid: paidFirst(peak) };

export type UsagePick = keyof typeof RANKINGS;

/** What a report keeps of one workspace's snapshots. Meeting a snapshot twice changes nothing. */
export interface Tally {
  picked: UsageItem;
  /** Days of the month, from 1. */
  days: Set<number>;
  paidDays: Set<number>;
  /** Days with a snapshot that may or may not be paid. */
  doubtfulDays: Set<number>;
}

/** By workspace id. */
export type Tallies = Map<string, Tally>;

export interface Rules {
  month: Month;
  pick: UsagePick;
}

export function addSnapshot(tallies: Tallies, item: UsageItem, { month, pick }: Rules): void {
  if (!(item.time >= month.start && item.time < month.end)) return;
  const tally = tallyFor(tallies, item, pick);
  const day = dayOf(month, item.time);
  const paid = isPaid(item);
  tally.days.add(day);
  if (paid) tally.paidDays.add(day);
  if (paid === undefined) tally.doubtfulDays.add(day);
}

export function addTally(tallies: Tallies, other: Tally, { pick }: Rules): void {
  const tally = tallyFor(tallies, other.picked, pick);
  for (const kind of ['days', 'paidDays', 'doubtfulDays'] as const)
    for (const day of other[kind]) tally[kind].add(day);
}

/** The workspace's tally, with `item` picked if it is the better snapshot. */
function tallyFor(tallies: Tallies, item: UsageItem, pick: UsagePick): Tally {
  let tally = tallies.get(item.workspaceId);
  if (!tally) {
    tally = { picked: item, days: new Set(), paidDays: new Set(), doubtfulDays: new Set() };
    tallies.set(item.workspaceId, tally);
  } else if (RANKINGS[pick](item, tally.picked) > 0) tally.picked = item;
  return tally;
}

import * as z from 'zod';
import type { UsageItem } from '../../index.js';
import { isObject } from '../../schema/validation.js';
import type { Month } from './month.js';

export const Seats = z.enum(['protectedUsers', 'protectedDevices']);

export interface Rules {
  month: Month;
  pick: 'last' | 'peak' | 'lastPaid' | 'peakPaid';
  seats: z.infer<typeof Seats>;
}

/** Adds up every platform that the service sent, known to us or not. */
export function platformTotal(platforms: unknown): number | null {
  let total: number | null = null;
  for (const [key, count] of isObject(platforms) ? Object.entries(platforms) : [])
    if (typeof count === 'number' && !key.startsWith('total')) total = (total ?? 0) + count;
  return total;
}

/** A day counts as the highest of its snapshots. `maybe` is a subscription type that is missing or new to us. */
export const PAID = { no: 0, maybe: 1, yes: 2 };

export function paidOf({ subscriptionType }: UsageItem): number {
  const type = subscriptionType?.toLowerCase() ?? '';
  if (type === 'subscription') return PAID.yes;
  return ['initial', 'trial', 'freeze'].includes(type) ? PAID.no : PAID.maybe;
}

/** The snapshot with the highest rank is billed. Ties are broken too, so that the list's order cannot matter. */
function rankOf(item: UsageItem, { pick, seats }: Rules): number[] {
  const figures = [
    item.users?.protectedUsers ?? -1,
    platformTotal(item.devices?.protectedDevicesStats) ?? -1,
  ];
  if (seats === 'protectedDevices') figures.reverse();
  // Where no snapshot is paid, the latest says why.
  if (pick.endsWith('Paid') && paidOf(item) === PAID.no) return [0, item.time, ...figures];
  return pick.startsWith('peak') ? [1, ...figures, item.time] : [1, item.time, ...figures];
}

/** What a report keeps of one workspace's snapshots. Meeting a snapshot twice changes nothing. */
export interface Summary {
  picked: UsageItem;
  rank: number[];
  /** Whether each date with a snapshot was `PAID`. */
  days: Map<string, number>;
}

/** By workspace id. */
export type Summaries = Map<string, Summary>;

export function addSnapshot(summaries: Summaries, item: UsageItem, rules: Rules): void {
  const day = item.time < rules.month.end && rules.month.days.findLast(({ start }) => start <= item.time);
  if (!day) return;
  addSummary(summaries, {
    picked: item,
    rank: rankOf(item, rules),
    days: new Map([[day.date, paidOf(item)]]),
  });
}

export function addSummary(summaries: Summaries, other: Summary): void {
  const { workspaceId } = other.picked;
  const known = summaries.get(workspaceId) ?? other;
  const { days } = known;
  for (const [date, paid] of other.days) days.set(date, Math.max(paid, days.get(date) ?? PAID.no));
  const lead = other.rank.map((figure, at) => figure - Number(known.rank[at])).find(Boolean) ?? 0;
  summaries.set(workspaceId, lead > 0 ? { ...other, days } : known);
}

import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { platformTotal } from '../usage/snapshot-summary.js';

/** One UTC day, by its last usage snapshot. */
export interface SeatDay {
  /** The day's start, in epoch milliseconds. */
  day: number;
  users: number | null;
  devices: number | null;
  /** In lower case. */
  subscriptionType: string | undefined;
}

export const startOfDay = (time: number): number => time - (time % DAY_MS);

/** A customer's seats from `start` to `end`, oldest first. A day with no snapshot is absent. */
export async function readSeatHistory(
  customer: SecurityApiClient,
  { start, end }: { start: number; end: number },
  signal: AbortSignal | undefined,
): Promise<SeatDay[]> {
  const snapshots = await customer.usage.list({ start, end }, { signal }).toArray();
  const days = new Map<number, SeatDay>();
  for (const { workspaceId, time, users, devices, subscriptionType } of snapshots.sort(
    (a, b) => a.time - b.time,
  ))
    if (workspaceId === customer.workspace && time >= start && time <= end)
      days.set(startOfDay(time), {
        day: startOfDay(time),
        users: users?.protectedUsers ?? null,
        devices: platformTotal(devices?.protectedDevicesStats),
        subscriptionType: subscriptionType?.toLowerCase(),
      });
  return [...days.values()];
}

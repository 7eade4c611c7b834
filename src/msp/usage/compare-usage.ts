import { isChannelGap, owesNothing, rowsOf, whyNoSeats, withFacts } from './given-rows.js';
import type { UsageReport } from './usage-report.js';
import type { UsageRow } from './usage-row.js';

/** How one customer differs between two months. A figure that a month does not give is `null`, never 0. */
export interface UsageChange {
  /** `unknown`: a month lacks the figures to compare, and `note` says why. */
  status: 'new' | 'gone' | 'changed' | 'unknown';
  workspaceId: string;
  name: string | null;
  domain: string | null;
  usersBefore: number | null;
  usersAfter: number | null;
  devicesBefore: number | null;
  devicesAfter: number | null;
  bundlesAdded: string[] | null;
  bundlesRemoved: string[] | null;
  note: string | null;
}

export interface UsageComparison extends Array<UsageChange> {
  /** No change is `unknown`. */
  ok: boolean;
}

/** One customer in one month. */
interface Side {
  state: 'present' | 'absent' | 'unknown';
  row?: UsageRow;
  note?: string;
}

/**
 * Lists who started paying, who stopped, and whose seats or bundles changed, between two reports of the same pick,
 * or their rows, fresh or saved as JSON. Customers known to be unchanged are left out.
 */
export function compareUsage(
  before: UsageReport | readonly UsageRow[],
  after: UsageReport | readonly UsageRow[],
): UsageComparison {
  const [was, is] = [rowsOf('compareUsage', before, 'before'), rowsOf('compareUsage', after, 'after')];
  const [earlier, later] = [sidesOf(was, 'Before'), sidesOf(is, 'After')];
  const customers = new Set([...is, ...was].map((row) => row.workspaceId));
  const changes = [...customers].flatMap((id) => changeOf(id, earlier(id), later(id)) ?? []);
  return withFacts(changes, { ok: changes.every(({ status }) => status !== 'unknown') });
}

function sidesOf(rows: readonly UsageRow[], label: string): (id: string) => Side {
  const byId = new Map(rows.map((row) => [row.workspaceId, row]));
  const hasGap = rows.some(isChannelGap);
  return (id) => {
    const row = byId.get(id);
    if (row?.status === 'ok') return { state: 'present', row };
    if (row)
      return { state: owesNothing(row) ? 'absent' : 'unknown', row, note: `${label}: ${whyNoSeats(row)}` };
    if (!hasGap) return { state: 'absent' };
    return { state: 'unknown', note: `${label}: It has no row, and a channel could not be read.` };
  };
}

function changeOf(workspaceId: string, before: Side, after: Side): UsageChange | undefined {
  const [was, is] = [before.row, after.row];
  const change: Omit<UsageChange, 'status'> = {
    workspaceId,
    name: is?.name ?? was?.name ?? null,
    domain: is?.domain ?? was?.domain ?? null,
    usersBefore: was?.protectedUsers ?? null,
    usersAfter: is?.protectedUsers ?? null,
    devicesBefore: was?.protectedDevices ?? null,
    devicesAfter: is?.protectedDevices ?? null,
    bundlesAdded: without(bundlesOf(after), bundlesOf(before)),
    bundlesRemoved: without(bundlesOf(before), bundlesOf(after)),
    note: [before.note, after.note].filter(Boolean).join(' ') || null,
  };
  if (before.state === 'unknown' || after.state === 'unknown') return { status: 'unknown', ...change };
  if (before.state !== after.state) return { status: after.state === 'present' ? 'new' : 'gone', ...change };
  if (after.state === 'absent') return undefined;

  const { usersBefore, usersAfter, devicesBefore, devicesAfter, bundlesAdded, bundlesRemoved } = change;
  const seatsDiffer = differ(usersBefore, usersAfter) || differ(devicesBefore, devicesAfter);
  if (seatsDiffer || bundlesAdded?.length || bundlesRemoved?.length) return { status: 'changed', ...change };
  // A customer may well have no devices or bundles in either month.
  const isComparable =
    usersBefore !== null &&
    usersAfter !== null &&
    devicesBefore === devicesAfter &&
    !was?.bundles === !is?.bundles;
  return isComparable ? undefined : { status: 'unknown', ...change, note: 'A snapshot lacks a figure.' };
}

const differ = (a: number | null, b: number | null): boolean => a !== null && b !== null && a !== b;

const bundlesOf = ({ state, row }: Side): string[] | null =>
  state === 'absent' ? [] : (row?.bundles ?? null);

const without = (bundles: string[] | null, others: string[] | null): string[] | null =>
  bundles && others && bundles.filter((bundle) => !others.includes(bundle));

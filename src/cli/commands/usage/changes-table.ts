import type { UsageChange } from '../../../msp/index.js';

/** Each pair of fields shares a cell, so that the table fits a terminal. */
export function changeCells(change: UsageChange): Record<'users' | 'devices' | 'bundles', string> {
  const missing = change.status === 'new' || change.status === 'gone' ? 'none' : '?';
  const pair = (before: number | null, after: number | null): string =>
    before === after ? String(before ?? '') : `${before ?? missing} -> ${after ?? missing}`;
  const signed = (sign: string, bundles: string[] | null): string[] =>
    bundles?.map((name) => sign + name) ?? [];
  return {
    users: pair(change.usersBefore, change.usersAfter),
    devices: pair(change.devicesBefore, change.devicesAfter),
    bundles: [...signed('+', change.bundlesAdded), ...signed('-', change.bundlesRemoved)].join(' '),
  };
}

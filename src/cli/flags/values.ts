import { InvalidArgumentError } from 'commander';
import { DAY_MS } from '../../platform/time.js';

/** Marks the parser of a flag that may be given many times. Any other flag refuses a second value. */
export const collecting = <Parser extends object>(parser: Parser): Parser =>
  Object.assign(parser, { collects: true });

export const repeated = collecting((value: string, earlier: string[] = []): string[] => [...earlier, value]);

/** For names with no space in them. PowerShell can turn `a,b` into `a b`. */
export const nameList = collecting((value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.trim().split(/[,\s]+/),
]);

export function oneAddress(text: string): string {
  if (/[,;\s]/.test(text)) throw new InvalidArgumentError('Give one address, or a part of one.');
  return text;
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export function aRate(value: string): { limit: number; windowMs: number } {
  const [, limit, unit] = /^([1-9]\d{0,5})\/(s|min)$/.exec(value) ?? [];
  if (!limit) throw new InvalidArgumentError('Give a rate such as 10/s or 600/min.');
  return { limit: Number(limit), windowMs: unit === 's' ? 1000 : 60_000 };
}

export function aVersion(text: string): string {
  if (!/^\d+(\.\d+)*$/.test(text)) throw new InvalidArgumentError('Give a version such as 3.8.');
  return text;
}

// Not `m`, which is minutes to one person and months to another.
const UNIT_MS: Record<string, number> = { h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** Epoch milliseconds. A date starts at midnight UTC, the zone in which times are printed. */
function aTime(text: string): number {
  const [, count, unit = ''] = /^(\d{1,5})([hdw])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNIT_MS[unit] ?? 0);
  const [, day] = /^(\d{4}-\d\d-\d\d)(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  // Date takes 30 February for a day in March.
  if (day && new Date(day).toJSON()?.startsWith(day) && !Number.isNaN(Date.parse(text)))
    return Date.parse(text);
  throw new InvalidArgumentError('Give a span such as 24h or "9d", or a date such as 2026-11-01.');
}

export function aPastTime(text: string): number {
  const time = aTime(text);
  if (time > Date.now()) throw new InvalidArgumentError('Give a time in the past.');
  return time;
}

/** A date includes its day, so that the same date as start and end chooses that day. */
export const anEndTime = (text: string): number => aTime(text) + (/-\d\d$/.test(text) ? DAY_MS : 0);

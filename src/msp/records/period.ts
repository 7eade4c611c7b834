import * as z from 'zod';
import { isEpochMs } from '../../platform/time.js';
import { rule } from '../../schema/validation.js';
import { type Filter, ifPresent } from './filter.js';

/** A time in seconds would read as January 1970, and choose every record. */
export const Time = z
  .custom<Date | number>(
    (time) => (time instanceof Date ? !Number.isNaN(time.getTime()) : isEpochMs(time)),
    'must be a Date, or epoch milliseconds',
  )
  .transform(Number);

/** Passes a record whose time is `since` or later, and before `until`. */
export function byTime<Item>(
  { since, until }: { since?: number | undefined; until?: number | undefined },
  field: string,
  timeOf: (item: Item) => number | null | undefined,
): Filter<Item> | undefined {
  if (since === undefined && until === undefined) return undefined;
  return {
    option: since === undefined ? 'until' : 'since',
    field,
    passes: (item) =>
      ifPresent(timeOf(item), (time) => time >= (since ?? time) && time < (until ?? Infinity)),
  };
}

export const periodShape = {
  /** Only records of this time or later. */
  since: z.optional(Time),
  /** Only records from before this time. */
  until: z.optional(Time),
};

export const periodRule = rule<{ since?: number | undefined; until?: number | undefined }>(
  ({ since = 0, until = Infinity }) =>
    until > since ? undefined : { path: ['until'], message: 'must be later than the start' },
);

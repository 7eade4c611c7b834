import { isObject } from '../../schema/validation.js';

/** The fields that a table and a CSV show. JSON has every field. */
export type Columns = readonly string[];

/** The service's names for its times, which are epoch milliseconds. */
export const isTime = (column: string, value: unknown): value is number =>
  typeof value === 'number' && /(Time|SentOn)$/.test(column);

/** A field's value. Dotted names reach nested fields. */
export const valueAt = (record: object, field: string): unknown =>
  field
    .split('.')
    .reduce<unknown>(
      (parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
      record,
    );

/** The same for people, with a time as a date. */
export function shownAt(record: object, column: string): unknown {
  const value = valueAt(record, column);
  return isTime(column, value) ? (new Date(value).toJSON() ?? value) : value;
}

const collator = new Intl.Collator('en', { numeric: true });

/** Sorts by `field`, or by `-field` from the highest down. Records that lack it come last. */
export function sortedBy(records: readonly object[], order: string): object[] {
  const [field, sign] = order.startsWith('-') ? [order.slice(1), -1] : [order, 1];
  const keyed = records.map((record) => ({ record, key: valueAt(record, field) ?? undefined }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (
      sign * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(textOf(a), textOf(b)))
    );
  });
  return keyed.map(({ record }) => record);
}

export function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  const isPlainList = Array.isArray(value) && value.every((item) => Object(item) !== item);
  return isPlainList ? value.join(' ') : JSON.stringify(value);
}

import { isObject } from '../../schema/validation.js';

/** The fields that a table and a CSV show, such as `ticketDetails.processed`. JSON has every field. */
export type Columns = readonly string[];

/** The service's names for its times, which are epoch milliseconds. */
const TIME = /(Time|SentOn)$/;

export const titleOf = (column: string): string => column.slice(column.lastIndexOf('.') + 1);

export function valueAt(record: object, column: string): unknown {
  const value = column
    .split('.')
    .reduce<unknown>((parent, key) => (isObject(parent) ? parent[key] : undefined), record);
  return typeof value === 'number' && TIME.test(column) ? (new Date(value).toJSON() ?? value) : value;
}

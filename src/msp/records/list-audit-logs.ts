import * as z from 'zod';
import type { AuditLogRecord, SecurityApiClient } from '../../index.js';
import { isEpochMs } from '../../platform/time.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { byTime, periodRule, periodShape } from './period.js';
import { listShape, type RecordList, recordList } from './record-list.js';

const operation = 'listAuditLogs';

const AuditLogFilters = strictObject({
  ...listShape,
  ...periodShape,
  /** The field that `since` and `until` go by. It is needed unless a record has exactly one time in milliseconds. */
  timeField: z.optional(Text),
}).check(periodRule);
/** The filters and options of `listAuditLogs`. */
export interface AuditLogFilters extends z.input<typeof AuditLogFilters> {}

/** The service documents no field of an audit record, so its time is known by its size. */
function timeOf(record: AuditLogRecord, timeField: string | undefined): number {
  const times = Object.entries(record).filter((field): field is [string, number] => isEpochMs(field[1]));
  const [time, other] = times.filter(([name]) => name === (timeField ?? name));
  if (time && !other) return time[1];
  const found =
    times.length > 0
      ? `has the times ${times.map(([name]) => name).join(' and ')}`
      : `has none, among ${Object.keys(record).join(', ')}`;
  throw invalidOption(
    operation,
    'timeField',
    `must name a field with a time in milliseconds. An audit record ${clip(found, 400)}`,
  );
}

/** The audit log of every workspace below the client's. It moves no checkpoint, and reads as `listAcross` does. */
export function listAuditLogs(
  client: SecurityApiClient,
  filters: AuditLogFilters = {},
): RecordList<AuditLogRecord> {
  const { since, until, timeField, ...options } = checkInput(operation, AuditLogFilters, filters);
  return recordList<AuditLogRecord>(client, options, {
    operation,
    open: (customer, call) => customer.auditLogs.search({}, call),
    filters: () => [byTime({ since, until }, 'a time', (record) => timeOf(record, timeField))],
  });
}

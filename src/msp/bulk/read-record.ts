import { checkInput } from '../../schema/check.js';
import { isOpen } from '../apply/attempt.js';
import { Journal } from '../apply/journal.js';
import { JournalPages } from '../apply/journal-pages.js';
import { BulkRecordOptions } from './options.js';

/** One attempt at one item. */
export interface BulkAttempt {
  key: string;
  /** From 1. An item's last attempt shows where it stands. */
  attempt: number;
  /** `failed` was surely not applied. A `running` attempt belongs to a process that is alive, or has only just died. */
  status: 'running' | 'done' | 'failed' | 'uncertain';
  /** Epoch milliseconds, by the clock of the machine that ran it. It is 0 if the entry is damaged. */
  startedAt: number;
  /** Absent if it is running, or its process died first. */
  endedAt: number | undefined;
  /** One for each call that the service answered. */
  traceIds: string[];
  /** The message of the SDK's error. Other errors are not stored, since they may hold secrets. */
  error: string | undefined;
}

/** Reads every attempt that a bulk job has made, item by item. A job that never ran has none. */
export async function readBulkRecord(options: BulkRecordOptions): Promise<BulkAttempt[]> {
  const operation = 'readBulkRecord';
  const journal = await new Journal({
    operation,
    ...checkInput(operation, BulkRecordOptions, options),
  }).read();
  const byKey = new Map([...journal.latest.keys()].map((key): [string, BulkAttempt[]] => [key, []]));
  for (const [key, stored] of journal.attempts()) {
    const { startedAt, endedAt, traceIds = [], error } = stored;
    const status = isOpen(stored) ? 'running' : (stored.status as BulkAttempt['status']);
    const attempts = byKey.get(key) ?? [];
    if (stored.status !== 'not_attempted')
      attempts.push({ key, attempt: attempts.length + 1, status, startedAt, endedAt, traceIds, error });
  }
  return [...byKey.values()].flat();
}

/** Forgets a bulk job, so that a run with its name **does every item again**. It refuses a job that is running. */
export async function removeBulkRecord(options: BulkRecordOptions): Promise<void> {
  const operation = 'removeBulkRecord';
  await new JournalPages({ operation, ...checkInput(operation, BulkRecordOptions, options) }).remove();
}

import pMap from 'p-map';
import { ConfigurationError } from '../../errors/classes.js';
import { checkInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { DEFAULT_CONCURRENCY } from '../job/options.js';
import { BulkRecordOptions } from './options.js';
import { BulkRecord } from './record.js';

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

const AT_ONCE = { concurrency: DEFAULT_CONCURRENCY };

/** Reads every attempt that a bulk job has made, item by item. A job that never ran has none. */
export async function readBulkRecord(options: BulkRecordOptions): Promise<BulkAttempt[]> {
  const record = new BulkRecord('readBulkRecord', checkInput('readBulkRecord', BulkRecordOptions, options));
  const { keys } = await record.readIndex();
  return (await pMap(keys, (key) => attemptsAt(record, key), AT_ONCE)).flat();
}

/**
 * Forgets a bulk job, so that a run with its name **does every item again**. Stop the job first: this refuses if it
 * finds an attempt running, but cannot keep a job from starting. A removal that was cut short can be run again.
 */
export async function removeBulkRecord(options: BulkRecordOptions): Promise<void> {
  const operation = 'removeBulkRecord';
  const record = new BulkRecord(operation, checkInput(operation, BulkRecordOptions, options));
  const { keys, pages } = await record.readIndex();
  const items = await pMap(keys, async (key) => ({ key, ...(await record.latest(key)) }), AT_ONCE);
  if (items.some(({ last }) => last?.status === 'started')) {
    const cure = 'Wait for it to end. A killed process counts as running for leaseMs, 15 s by default.';
    throw new ConfigurationError(`${operation}: "${clip(options.name, 80)}" is running. ${cure}`, {
      operation,
    });
  }
  await pMap(items, ({ key, count }) => record.removeLast(count, 'attempt', key), AT_ONCE);
  await record.removeLast(pages, 'index');
}

async function attemptsAt(record: BulkRecord, key: string): Promise<BulkAttempt[]> {
  const attempts: BulkAttempt[] = [];
  for (;;) {
    const stored = await record.attempt(key, attempts.length);
    if (!stored) return attempts;
    const { startedAt, endedAt, traceIds, error } = stored;
    const status = stored.status === 'started' ? 'running' : stored.status;
    attempts.push({ key, attempt: attempts.length + 1, status, startedAt, endedAt, traceIds, error });
  }
}

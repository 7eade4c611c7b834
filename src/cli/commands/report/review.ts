import type { SecurityApiClient, Workspace } from '../../../index.js';
import type { CustomerReport } from '../../../msp/index.js';
import { type CustomerReading, readCustomer } from '../../../msp/report/read-customer.js';
import { reportRow } from '../../../msp/report/report-row.js';
import { readSeatHistory, type SeatDay, startOfDay } from '../../../msp/report/seat-history.js';
import { DAY_MS } from '../../../platform/time.js';

export const HISTORY_DAYS = 90;

/** All that the review page shows. What could not be read is absent. */
export interface Review extends CustomerReading {
  row: CustomerReport;
  history: SeatDay[] | undefined;
  /** The start of the history's first day. */
  since: number;
  now: number;
}

export async function readReview(
  msp: SecurityApiClient,
  customer: Workspace,
  signal: AbortSignal,
): Promise<Review> {
  const now = Date.now();
  const since = startOfDay(now) - (HISTORY_DAYS - 1) * DAY_MS;
  const reading = await readCustomer(msp, customer, signal);
  const history = await readSeatHistory(
    msp.forWorkspace(customer.id),
    { start: since, end: now },
    signal,
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    reading.errors.push(error);
    return undefined;
  });
  return { ...reading, row: reportRow(reading, now), history, since, now };
}

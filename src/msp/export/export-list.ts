// The service documents no cursor, filter, order or audit id. So a record goes out when its fingerprint is new.
import { PaginationError } from '../../errors/classes.js';
import type { Checkpoint } from './checkpoint.js';
import { fingerprintOf, judgeAuditRecord, judgeTicket, type Verdict } from './fingerprints.js';
import { type OpenList, PAGE_SIZE, readEnds } from './read-ends.js';

/** Short of a day, so that neither a schedule's drift nor a change of the clocks makes a late record wait longer. */
const DAILY_MS = 22 * 3_600_000;
/** A checkpoint is saved whole, so a long one waits for this share of new records. That keeps a first export linear. */
const SAVE_AFTER_SHARE = 1 / 10;
/** The fingerprints of a list are held in memory. */
const MAX_RECORDS = 1_000_000;
const TOO_LONG = `An export takes lists of at most ${MAX_RECORDS} records. Skip this customer, and list its records instead.`;

/** One list of one workspace, and where its records and checkpoint go. */
interface ListExport {
  isTickets: boolean;
  full: boolean;
  open: OpenList;
  write(batch: (Verdict & { record: object })[]): Promise<void>;
  save(): Promise<void>;
}

export async function exportList(checkpoint: Checkpoint, job: ListExport): Promise<void> {
  const { isTickets, full, open } = job;
  const { notes, missing, readAt } = checkpoint;
  const now = Date.now();
  const isDaily = readAt === undefined || now < readAt || now - readAt >= DAILY_MS;
  let unsaved = 0;

  /** `seen` counts each fingerprint, to tell identical records apart. */
  async function exportPage(records: object[], seen: Map<string, number>): Promise<void> {
    const judged = records.map((record) => {
      const fingerprint = fingerprintOf(record);
      const [note, nth] = [notes.get(fingerprint), (seen.get(fingerprint) ?? 0) + 1];
      seen.set(fingerprint, nth);
      const verdict = isTickets ? judgeTicket(note, record) : judgeAuditRecord(note, nth);
      return { record, fingerprint, ...verdict };
    });
    const batch = judged.filter(({ isExported }) => full || !isExported);
    if (batch.length === 0) return;
    if (unsaved > notes.size * SAVE_AFTER_SHARE) await job.save().then(() => (unsaved = 0));
    await job.write(batch);
    for (const { fingerprint, note } of batch) notes.set(fingerprint, note);
    unsaved += batch.length;
  }

  async function exportAllPages(): Promise<void> {
    const seen = new Map<string, number>();
    // If this stops halfway, both ends may be known while the middle is not.
    checkpoint.readAt = undefined;
    for await (const { items, totalElements } of open().pages()) {
      if (totalElements > MAX_RECORDS) throw new PaginationError(TOO_LONG, { operation: 'exportNew' });
      await exportPage(items, seen);
    }
    checkpoint.readAt = isDaily ? now : readAt;
    if (!isDaily) return;
    // A list can lag, so only what two daily readings lack has expired.
    for (const fingerprint of missing) if (!seen.has(fingerprint)) notes.delete(fingerprint);
    checkpoint.missing = new Set([...notes.keys()].filter((fingerprint) => !seen.has(fingerprint)));
  }

  // A customer can be renamed.
  if (isDaily) checkpoint.customer = undefined;
  // Any ticket can change, and a log of one page costs one request.
  const readsAll = isTickets || full || isDaily || notes.size < PAGE_SIZE.max;
  try {
    const ends = readsAll ? [] : await readEnds(open, (record) => notes.has(fingerprintOf(record)));
    // Each page is counted alone, since a record can be on both.
    for (const page of ends) await exportPage(page, new Map());
    if (ends.length === 0) await exportAllPages();
  } finally {
    // Also after a failure, so that what was written does not come again.
    if (unsaved > 0 || (isDaily && checkpoint.readAt !== undefined)) await job.save();
  }
}

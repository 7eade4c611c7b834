import * as z from 'zod';
import { InputValidationError } from '../../errors/classes.js';
import { withWords, wordsOf } from '../../errors/words.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { type ChangeStatus, isOk } from '../apply/change.js';
import { SettleMs } from '../apply/options.js';
import { readHistory, wasSentLately } from '../customers/history.js';
import { newestOf } from '../customers/parts/subscription.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { findLeaver } from './find-leaver.js';
import { type CustomerRecords, readRecords } from './read-records.js';
import { stopAndArchive } from './stop-and-archive.js';

const OPERATION = 'offboardCustomer';

const OffboardOptions = strictObject({
  /** The store of `usageReport` and `planCustomers`. Billing then keeps the name, and no baseline creates it again. */
  store: StoreOption,
  /**
   * Saves the records before anything changes, and may give back where, for `savedTo`. Resolve only once they are
   * safe. A rerun calls it again, and a stopped workspace has fewer records, so never overwrite an earlier copy.
   * Only a dry run may leave it out.
   */
  keep: callback<(records: CustomerRecords, state: { isStopped: boolean }) => unknown>().optional(),
  /** Reads the records, and neither calls `keep` nor changes anything. */
  dryRun: z.boolean().default(false),
  /** How long to wait for the service to show the archive, before it is `unconfirmed`. The default is 10,000. */
  settleMs: SettleMs,
  signal: jobShape.signal,
});
/** The options of `offboardCustomer`. */
export interface OffboardOptions extends z.input<typeof OffboardOptions> {}

/** What `offboardCustomer` did. */
export interface OffboardResult {
  /** The customer is archived, or in a dry run would be. Otherwise it may still be billed: call again. */
  ok: boolean;
  status: ChangeStatus;
  /** As this call read them. */
  records?: CustomerRecords;
  /** What `keep` gave back for the copy from before the stop, which an earlier call may have made. */
  savedTo?: string | undefined;
  /** Why it is not archived. */
  message?: string;
  error?: unknown;
}

const Customer = z.union(
  [z.string().trim().min(1), z.looseObject({ id: z.string() })],
  "must be a domain, an id or a workspace, as in offboardCustomer(client, 'acme.example', { store, keep })",
);

/**
 * Hands a customer's last records to `keep`, stops its subscription and archives it. **Destructive, and changes
 * billing**: monitoring ends, cloud applications are disconnected, admins are locked out, and the API cannot undo it.
 * If reading or `keep` fails, nothing is changed. It is safe to call again.
 *
 * @param client - Your own workspace's client.
 * @param customer - A domain, an id or a workspace. Your own, or a channel that still has customers, is rejected.
 */
export async function offboardCustomer(
  client: SecurityApiClient,
  customer: string | Workspace,
  options: OffboardOptions,
): Promise<OffboardResult> {
  workspaceOf(client, OPERATION);
  const named = checkInput(OPERATION, Customer, customer, 'the customer');
  const { keep, ...settings } = checkInput(OPERATION, OffboardOptions, options ?? {});
  const { store, dryRun, signal } = settings;
  if (!keep && !dryRun)
    throw invalidOption(OPERATION, 'keep', 'is required: pass a function that saves the records');

  const found: Pick<OffboardResult, 'records' | 'savedTo'> = {};
  async function offboard(): Promise<{ status: ChangeStatus; error?: unknown }> {
    const history = readHistory(OPERATION, client, store);
    const { workspace, parentId } = await findLeaver(client, named, history, signal);
    const { id } = workspace;
    const noted = await history.offboardingOf(workspace.domain || id);
    const earlierCopy = noted?.workspaceId === id ? noted.savedTo : undefined;
    if (!parentId) {
      found.savedTo = earlierCopy;
      // It may have been archived in the console, or with another store.
      if (!dryRun) await history.noteOffboarding(workspace, earlierCopy);
      return { status: 'already_done' };
    }

    const records = await readRecords(client.forWorkspace(id), signal);
    found.records = records;
    if (dryRun) return { status: 'planned' };
    const lastSeen = newestOf(records.usage, id)?.subscriptionType?.toLowerCase();
    const isStopped = lastSeen === 'freeze' || wasSentLately(await history.latest(`stop_subscription:${id}`));
    const copy = await keep?.(records, { isStopped });
    found.savedTo = (isStopped && earlierCopy) || (typeof copy === 'string' ? copy : undefined);
    await history.noteOffboarding(records.workspace, found.savedTo);
    return stopAndArchive(client, { id, parentId, isStopped }, { ...settings, operation: OPERATION });
  }

  const { status, error } = await offboard().catch((thrown: unknown) => {
    if (thrown instanceof InputValidationError) throw thrown;
    return { status: signal?.aborted ? 'not_attempted' : 'failed', error: thrown } as const;
  });
  const result = { ok: isOk({ status }), status, ...found };
  return result.ok
    ? result
    : withWords({ ...result, message: String(wordsOf(error)), error }, wordsOf(error));
}

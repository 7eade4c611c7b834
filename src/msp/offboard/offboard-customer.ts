import * as z from 'zod';
import { InputValidationError } from '../../errors/classes.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, clip, rule, strictObject } from '../../schema/validation.js';
import { hasCustomerType } from '../../schema/workspace-type.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { type CustomerRecords, readRecords } from './read-records.js';
import { stopAndArchive } from './stop-and-archive.js';

const OffboardOptions = strictObject({
  /**
   * Takes the records before anything changes. Resolve only once they are safe. Each run calls it, and a stopped
   * workspace has fewer records, so never overwrite an earlier copy. Only a dry run may leave it out.
   */
  keep: z.optional(callback<(records: CustomerRecords) => unknown>()),
  /** Reads the records, and neither calls `keep` nor changes anything. */
  dryRun: z._default(z.boolean(), false),
  signal: jobShape.signal,
}).check(
  rule(({ keep, dryRun }) =>
    keep || dryRun
      ? undefined
      : { path: ['keep'], message: 'is required: pass a function that saves the records' },
  ),
);
export interface OffboardOptions extends z.input<typeof OffboardOptions> {}

export interface OffboardResult {
  /** `false` only for a dry run. */
  archived: boolean;
  records: CustomerRecords;
}

/**
 * Hands a customer's last records to `keep`, stops its subscription and archives it. **Destructive, and changes
 * billing**: monitoring ends, cloud applications are disconnected, admins are locked out, and the API cannot undo it.
 *
 * It resolves only when the customer is archived. If reading or `keep` fails, nothing is changed. After any other
 * error, whose `operation` and `outcome` say how far it came, it is safe to call again. For a customer that is
 * already archived, expect a rejection. So that billing keeps its name, first run `usageReport` with a `store`.
 *
 * @param customer - The customer's client, from `forWorkspace`. A channel that still has customers is refused.
 */
export async function offboardCustomer(
  customer: SecurityApiClient,
  options: OffboardOptions,
): Promise<OffboardResult> {
  workspaceOf(customer, 'offboardCustomer');
  const { keep, dryRun, signal } = checkInput('offboardCustomer', OffboardOptions, options ?? {});
  const workspace = await customer.workspaces.get({ signal });
  await refuseIfItHasCustomers(customer, workspace, signal);
  const records = await readRecords(customer, workspace, signal);
  if (dryRun) return { archived: false, records };
  await keep?.(records);
  await stopAndArchive(customer, records, signal);
  return { archived: true, records };
}

async function refuseIfItHasCustomers(
  client: SecurityApiClient,
  workspace: Workspace,
  signal: AbortSignal | undefined,
): Promise<void> {
  if (hasCustomerType(workspace)) return;
  const { id, displayName } = workspace;
  const below = (await client.workspaces.search({}, { signal }).toArray()).filter((each) => each.id !== id);
  if (below.length === 0) return;
  const message = `${clip(displayName || id)} is a channel with workspaces below it (${below.length}). Offboard those first.`;
  throw new InputValidationError(message, { operation: 'offboardCustomer', issues: [{ path: [], message }] });
}

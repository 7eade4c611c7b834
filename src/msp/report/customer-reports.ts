import type * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import { jobShape, stopsTheJob } from '../job/options.js';
import { runTasks } from '../job/run-tasks.js';
import { findTargets, targetShape } from '../workspaces/targets.js';
import { readCustomer } from './read-customer.js';
import { type CustomerReport, failedRow, reportRow } from './report-row.js';

const CustomerReportOptions = strictObject({
  ...jobShape,
  workspaces: targetShape.workspaces,
  skipCustomers: targetShape.skipCustomers,
});
/** The options of `customerReports`. */
export interface CustomerReportOptions extends z.input<typeof CustomerReportOptions> {}

/** The rows of `customerReports`. */
export interface CustomerReports extends Array<CustomerReport> {
  /** Whether every figure of every customer was read. */
  readonly ok: boolean;
}

/**
 * One row for each customer, with its seats, devices, tickets and admins as they are now. Check `ok`: a
 * channel whose customers may be missing has a `failed` row too. Bad credentials or an abort reject.
 * It makes six requests for each customer, plus pages.
 */
export async function customerReports(
  msp: SecurityApiClient,
  options: CustomerReportOptions = {},
): Promise<CustomerReports> {
  const settings = checkInput('customerReports', CustomerReportOptions, options);
  const { signal, workspaces } = settings;
  const { runnable, unreadable } = await findTargets(msp, 'customerReports', {
    ...settings,
    includeSelf: false,
  });
  for (const { workspace, error } of unreadable)
    if (stopsTheJob(error, signal) || workspace.id === msp.workspace) throw error;

  // With one customer's own credentials, the report is of that customer.
  if (!workspaces && !settings.skipCustomers && runnable.length + unreadable.length === 0)
    runnable.push(await msp.workspaces.get({ signal }));
  const customers = workspaces ? runnable : runnable.filter((workspace) => !isChannel(workspace));

  const rowOf = async (customer: Workspace) =>
    reportRow(await readCustomer(msp.forWorkspace(customer.id), customer, signal), Date.now());
  const results = await runTasks(customers, rowOf, settings);
  signal?.throwIfAborted();
  const rows = [
    ...results.map((result) => {
      if (result.status === 'succeeded') return result.value;
      if (stopsTheJob(result.error, signal)) throw result.error;
      return failedRow(result.item, messageOf(result.error));
    }),
    ...unreadable.map(({ workspace, error }) =>
      failedRow(workspace, `Customers of this channel may be missing. ${messageOf(error)}`),
    ),
  ];
  return Object.defineProperty(rows, 'ok', { value: rows.every(({ error }) => !error) }) as CustomerReports;
}

import * as z from 'zod';
import { NotFoundError, PermissionDeniedError } from '../../errors/classes.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { checkInput } from '../../schema/check.js';
import { strictObject, Text } from '../../schema/validation.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { Time } from '../records/period.js';
import { Logo } from './logo.js';
import { readCustomer } from './read-customer.js';
import { type CustomerReport, reportRow } from './report-row.js';

const DEFAULT_DAYS = 90;

const ReviewPageOptions = strictObject({
  /** Whose name the page is under. The default is that of the highest workspace above the customer that you can read. */
  provider: z.optional(Text),
  /** The bytes of a PNG, JPEG, GIF, WebP or SVG file of at most 1 MB. */
  logo: z.optional(Logo),
  /** The period runs from the start of this UTC day until now. The default gives 90 days. */
  since: z.optional(Time.refine((time) => time <= Date.now(), 'must be in the past')),
  signal: jobShape.signal,
});
/** The options of `reviewPage`. */
export interface ReviewPageOptions extends z.input<typeof ReviewPageOptions> {}

/** One customer's review. */
export interface ReviewPage {
  /** One file, with no script and nothing to fetch. */
  html: string;
  /** Whether everything was read. If not, the page marks what is missing, and `report.error` says why. */
  ok: boolean;
  report: CustomerReport;
}

/** Credentials reach down the tree, so the last workspace that answers on the way up is the provider's. */
async function providerOf(
  client: SecurityApiClient,
  customer: Workspace,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const above = new Map<string, Workspace>();
  try {
    for (let id = customer.parentWorkspaceId; id && !above.has(id); id = above.get(id)?.parentWorkspaceId)
      above.set(id, await client.forWorkspace(id).workspaces.get({ signal }));
  } catch (error) {
    if (!(error instanceof PermissionDeniedError || error instanceof NotFoundError)) throw error;
  }
  const top = [...above.values()].at(-1);
  return top?.companyName || top?.displayName || undefined;
}

/**
 * The page that you send a customer: what was caught and closed in the period, what is covered, and the next steps.
 * `customer` is a client from `forWorkspace`. It rejects if nothing of the customer can be read.
 */
export async function reviewPage(
  customer: SecurityApiClient,
  options: ReviewPageOptions = {},
): Promise<ReviewPage> {
  const id = workspaceOf(customer, 'reviewPage');
  const { provider, logo, since, signal } = checkInput('reviewPage', ReviewPageOptions, options);
  const reading = await readCustomer(customer, { id }, signal);
  const now = Date.now();
  const start = since ?? now - (DEFAULT_DAYS - 1) * DAY_MS;

  const undated = reading.tickets?.filter(({ ticketDetails }) => !ticketDetails?.creationTime).length;
  if (undated)
    reading.errors.push(`The service gave ${undated} tickets no creationTime, so the period may lack them.`);
  const row = reportRow(reading, now);

  // Loaded late, so that importing the jobs does not load the page and its libraries.
  const { renderPage } = await import('./page/page.js');
  const html = renderPage({
    ...reading,
    row,
    provider: provider ?? (await providerOf(customer, reading.workspace, signal)),
    logo,
    since: start - (start % DAY_MS),
    now,
  });
  return { html, ok: !row.error, report: row };
}

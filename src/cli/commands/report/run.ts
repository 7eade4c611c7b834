import type { Workspace } from '../../../index.js';
import { type CustomerReport, customerReports } from '../../../msp/index.js';
import { isChannel } from '../../../schema/workspace-type.js';
import { BadInput } from '../../errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { isolateFailure } from '../../tenants.js';
import type { Flags } from './flags.js';
import { reviewPage } from './page.js';
import { readReview } from './review.js';
import { counted } from './words.js';

/** What fits a terminal. CSV and JSON have every field. */
const COLUMNS = [
  'customer',
  'status',
  'bundles',
  'protectedUsers',
  'userLimit',
  'unprotectedUsers',
  'devices',
  'agentsBehind',
  'openTickets',
  'oldestOpenTicketDays',
  'admins',
];

const ONE_CUSTOMER =
  '--html writes the page of one customer. Give one --customer, and at most one --env-file.';

export async function run(sessions: [Session, ...Session[]], flags: Flags): Promise<void> {
  if (flags.html && (!flags.customer || sessions[0].tenant !== undefined)) throw new BadInput(ONE_CUSTOMER);
  for (const session of sessions) await isolateFailure(session, () => report(session, flags));
}

async function report(session: Session, flags: Flags): Promise<void> {
  const { client, job, messages, results } = session;
  const workspaces = await chosen(session, flags);
  const rows = flags.html
    ? [await writePage(session, workspaces, flags.html)]
    : await customerReports(client, { ...job, workspaces });

  if (rows.length === 0) messages.tell('There are no customers to report on.');
  for (const { error, name, workspaceId: id } of rows)
    if (error) messages.fail(error, labelOf({ id, displayName: name }));
  if (rows.some(({ error }) => error))
    messages.tell('What could not be read is left empty. Fix the cause, and run the report again.');
  const unknown = rows.reduce((sum, { agentsUnknown }) => sum + (agentsUnknown ?? 0), 0);
  if (unknown > 0)
    messages.tell(
      `agentsBehind leaves out ${counted(unknown, 'device')} with no agent version. The field agentsUnknown says whose.`,
    );
  const records = rows.map((row) => ({ customer: row.name ?? row.workspaceId, ...row }));
  await results.write(records, COLUMNS, { csvHasEveryField: true });
}

/** The customers that the flags choose, or `undefined` for all. */
async function chosen(session: Session, flags: Flags): Promise<Workspace[] | undefined> {
  if (!flags.customer && !flags.below) return undefined;
  const workspaces = (await scopeOf(session, flags)).workspaces as Workspace[];
  if (!flags.customer) return workspaces.filter((workspace) => !isChannel(workspace));
  for (const channel of workspaces.filter(isChannel))
    session.messages.tell(
      `${labelOf(channel)} is a channel, so these are only its own figures. For its customers, use --below.`,
    );
  return workspaces;
}

async function writePage(
  session: Session,
  workspaces: Workspace[] | undefined,
  path: string,
): Promise<CustomerReport> {
  const [workspace, ...others] = workspaces ?? [];
  if (!workspace || others.length > 0) throw new BadInput(ONE_CUSTOMER);
  const review = await readReview(session.client, workspace, session.signal);
  await session.files.write(path, reviewPage(review));
  if (path !== STANDARD_STREAM) session.messages.tell(`The review page is in ${path}.`);
  return review.row;
}

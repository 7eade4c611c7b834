import type { Workspace } from '../../../index.js';
import { customerReports } from '../../../msp/index.js';
import { isChannel } from '../../../schema/workspace-type.js';
import { BadInput } from '../../errors.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { isolateFailure } from '../../tenants.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import type { Flags } from './flags.js';
import { isOneFile, ONE_PAGE, writePages } from './write-pages.js';

/** What fits 120 columns, with the longest name that the console allows. CSV and JSON have every field. */
const COLUMNS = [
  'customer',
  'status',
  'subscriptionType',
  'trialEndDate',
  'protectedUsers',
  'devices',
  'openTickets',
];

export async function run(sessions: [Session, ...Session[]], flags: Flags): Promise<void> {
  const stray = (['provider', 'logo', 'since'] as const).find((name) => flags[name] !== undefined);
  if (stray && !flags.html)
    throw new BadInput(`--${stray} is for the review pages. Add --html, or leave it out.`);
  if (flags.html && sessions[0].tenant !== undefined && (await isOneFile(flags.html)))
    throw new BadInput(ONE_PAGE);
  const logo = flags.logo ? await sessions[0].files.readBytes(flags.logo) : undefined;
  for (const session of sessions) await isolateFailure(session, () => report(session, flags, logo));
}

async function report(session: Session, flags: Flags, logo: Uint8Array | undefined): Promise<void> {
  const { client, job, messages, results } = session;
  const workspaces = await chosen(session, flags);
  const rows = flags.html
    ? await writePages(session, workspaces ?? (await everyCustomer(session)), flags.html, flags, logo)
    : await customerReports(client, { ...job, workspaces });

  if (rows.length === 0 && messages.isSuccess) messages.tell('There are no customers to report on.');
  for (const { error, name, workspaceId: id } of rows)
    if (error) messages.fail(error, labelOf({ id, displayName: name }));
  if (rows.some(({ error }) => error))
    messages.tell('What could not be read is left empty. Fix the cause, and run the report again.');
  for (const [field, what] of NOTES) {
    const count = rows.reduce((sum, row) => sum + (row[field] ?? 0), 0);
    if (count > 0) messages.tell(`${what}: ${count}. The field ${field} says whose.`);
  }
  const records = rows.map((row) => ({ customer: row.name ?? row.workspaceId, ...row }));
  await results.write(records, COLUMNS, { csvHasEveryField: true });
}

const NOTES = [
  ['agentsUnknown', 'Devices whose agent cannot be judged'],
  ['duplicateHostnames', 'Hostnames that occur more than once in a customer, and may be billed twice'],
] as const;

/** The customers that the flags choose, or `undefined` for all. */
async function chosen(session: Session, flags: Flags): Promise<Workspace[] | undefined> {
  const { workspaces } = await scopeOf(session, { ...flags, all: true });
  if (!flags.customer) return workspaces?.filter((workspace) => !isChannel(workspace));
  for (const channel of workspaces?.filter(isChannel) ?? [])
    session.messages.tell(
      `${labelOf(channel)} is a channel, so these are only its own figures. For its customers, use --below.`,
    );
  return workspaces;
}

/** With one customer's own credentials, that is the customer. */
async function everyCustomer(session: Session): Promise<Workspace[]> {
  const index = await WorkspaceIndex.read(session);
  index.reportUnsearched(session);
  return index.all().filter((workspace) => !isChannel(workspace));
}

import { isSecurityApiError, type Workspace } from '../../../index.js';
import { type CustomerRecords, offboardCustomer } from '../../../msp/index.js';
import { RememberedNames } from '../../../msp/usage/remembered-names.js';
import { normalizeDomain } from '../../../names/domain.js';
import { BadInput, explain, isBadInput } from '../../errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import { labelOf, ownerOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import type { Flags } from './flags.js';
import { findCopies, LISTS, type SavedCopy, saveCopy } from './saved-copies.js';

interface Outcome {
  status: 'planned' | 'done' | 'already_done' | 'failed' | 'uncertain' | 'not_attempted';
  records?: CustomerRecords;
  savedTo?: string;
}

const COLUMNS = ['customer', 'workspaceId', 'status', ...LISTS, 'savedTo'];

const confirmationOf = ({ domain, id }: Workspace): string => domain || id;

export async function run(session: Session, flags: Flags): Promise<void> {
  const { apply, keep, confirm } = flags;
  if (keep === STANDARD_STREAM) throw new BadInput('--keep takes a folder, not standard output.');
  if (apply && !(keep && confirm))
    throw new BadInput(
      "--apply needs --keep with a folder for the records, and --confirm with the customer's domain.",
    );

  const saved = keep ? await findCopies(keep, session.client) : [];
  const { workspace, isListed } = await findListedOrSaved(session, flags.customer, saved);
  if (workspace.id === session.client.workspace)
    throw new BadInput(`${labelOf(workspace)} is your own workspace. Name a customer below it.`);
  if (confirm && normalizeDomain(confirm) !== normalizeDomain(confirmationOf(workspace)))
    throw new BadInput(
      `--confirm is ${confirm}, but --customer is ${labelOf(workspace)}, of ${confirmationOf(workspace)}. Check which you mean.`,
    );

  const earlier = saved.filter((copy) => copy.workspace.id === workspace.id).map(({ folder }) => folder);
  let outcome: Outcome;
  if (!isListed) outcome = await alreadyArchived(session, workspace, earlier, flags);
  else if (apply && keep) outcome = await offboard(session, workspace, keep, earlier);
  else outcome = await plan(session, workspace);

  const { status, records, savedTo = null } = outcome;
  const counts = Object.fromEntries(LISTS.map((list) => [list, records?.[list].length ?? null]));
  await session.results.write([{ ...ownerOf(workspace), status, ...counts, savedTo }], COLUMNS);
}

/** It searches even for an id, because only a channel's list shows whether a customer is archived. */
async function findListedOrSaved(session: Session, text: string, saved: SavedCopy[]) {
  const index = await WorkspaceIndex.read(session);
  const unlisted = saved.map(({ workspace }) => workspace).filter(({ id }) => !index.withId(id));
  for (const workspace of unlisted) index.add(workspace);
  const workspace = index.find(text);
  const isListed = !unlisted.includes(workspace);
  const [cause] = index.unsearched.values();
  if (!isListed && cause)
    throw new Error(
      `Whether ${labelOf(workspace)} is archived is not known while a channel cannot be searched. Run this again later. ${explain(cause)}`,
    );
  return { workspace, isListed };
}

/** Billing names an archived customer from this. The key is of your own workspace, so it takes your client. */
const rememberName = ({ store, client, signal }: Session, workspace: Workspace): Promise<void> =>
  new RememberedNames(store, client, signal).remember([workspace]);

async function alreadyArchived(
  session: Session,
  workspace: Workspace,
  folders: string[],
  { apply }: Flags,
): Promise<Outcome> {
  // The first run may have had another state folder.
  if (apply) await rememberName(session, workspace);
  session.messages.tell(
    `${labelOf(workspace)} is already archived. Its records are in ${folders.join(' and ')}.`,
  );
  return { status: 'already_done', ...(folders[0] && { savedTo: folders[0] }) };
}

async function plan({ client, signal, messages }: Session, workspace: Workspace): Promise<Outcome> {
  const { records } = await offboardCustomer(client.forWorkspace(workspace.id), { dryRun: true, signal });
  const admins = records.workspace.adminEmails?.join(', ');
  for (const line of [
    `Offboarding ${labelOf(workspace)} cannot be undone:`,
    '  The subscription stops. Nothing is monitored, and what depends on its modules is discarded.',
    '  Cloud applications are disconnected, and Inbound Gateway and Network settings are cleared.',
    `  Its admins can no longer sign in${admins ? `: ${admins}` : ''}.`,
    '  It leaves your list of customers. Only the records counted below are saved.',
    `Nothing was changed. To go ahead, add --keep FOLDER --confirm ${confirmationOf(workspace)} --apply.`,
  ])
    messages.tell(line);
  return { status: 'planned', records };
}

async function offboard(
  session: Session,
  workspace: Workspace,
  folder: string,
  earlier: string[],
): Promise<Outcome> {
  const { client, signal, messages } = session;
  const label = labelOf(workspace);
  let kept: Omit<Outcome, 'status'> | undefined;

  async function keep(records: CustomerRecords): Promise<void> {
    await session.confirm(
      `This ends the protection of ${label} and archives it, which cannot be undone. Users: ${records.users.length}. Devices: ${records.devices.length}.`,
    );
    await rememberName(session, records.workspace);
    kept = { records, savedTo: await saveCopy(folder, client, records) };
    messages.tell(`The records are saved in ${kept.savedTo}.`);
    if (earlier.length > 0)
      messages.tell(`Keep ${earlier.join(' and ')} too: a stopped workspace has fewer records than it had.`);
  }

  try {
    await offboardCustomer(client.forWorkspace(workspace.id), { keep, signal });
    messages.tell(`${label} is archived, and its subscription is stopped.`);
    return { status: 'done', ...kept };
  } catch (error) {
    if (!kept && isBadInput(error)) throw error;
    messages.fail(error);
    messages.tell(
      kept
        ? `${label} is not known to be archived, and may still be billed. Run the same command again.`
        : 'No records were saved, so this run did not change the customer.',
    );
    return { status: statusAfter(error, signal), ...kept };
  }
}

function statusAfter(error: unknown, signal: AbortSignal): Outcome['status'] {
  if (signal.aborted && error === signal.reason) return 'not_attempted';
  return isSecurityApiError(error) && error.outcome && error.outcome !== 'not_applied'
    ? 'uncertain'
    : 'failed';
}

import type { Workspace } from '../../../index.js';
import { type CustomerRecords, type OffboardResult, offboardCustomer } from '../../../msp/index.js';
import { normalizeDomain } from '../../../names/domain.js';
import { BadInput, isBadInput } from '../../errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import { labelOf, ownerOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import type { Flags } from './flags.js';
import { findCopies, LISTS, saveCopy } from './saved-copies.js';

const COLUMNS = ['customer', 'workspaceId', 'status', ...LISTS, 'savedTo'];

const confirmationOf = ({ domain, id }: Workspace): string => domain || id;

export async function run(session: Session, flags: Flags): Promise<void> {
  const { apply, keep, confirm } = flags;
  if (keep === STANDARD_STREAM) throw new BadInput('--keep takes a folder, not standard output.');
  if (apply && !(keep && confirm))
    throw new BadInput(
      "--apply needs --keep with a folder for the records, and --confirm with the customer's domain.",
    );

  const { client, store, signal, messages } = session;
  const saved = keep ? await findCopies(keep, client) : [];
  const index = await WorkspaceIndex.read(session);
  // The service no longer lists an archived customer.
  for (const { workspace } of saved) if (!index.withId(workspace.id)) index.add(workspace);
  const workspace = index.find(flags.customer);
  if (confirm && normalizeDomain(confirm) !== normalizeDomain(confirmationOf(workspace)))
    throw new BadInput(
      `--confirm is ${confirm}, but --customer is ${labelOf(workspace)}, of ${confirmationOf(workspace)}. Check which you mean.`,
    );

  const earlier = saved.filter((copy) => copy.workspace.id === workspace.id).map(({ folder }) => folder);
  async function save(records: CustomerRecords, { isStopped }: { isStopped: boolean }): Promise<string> {
    await session.confirm(
      `This ends the protection of ${labelOf(workspace)} and archives it, which the API cannot undo. Users: ${records.users.length}. Devices: ${records.devices.length}.`,
    );
    const folder = await saveCopy(keep as string, client, records);
    messages.tell(`The records are saved in ${folder}.`);
    // The state may not know of an earlier copy.
    return (isStopped && earlier[0]) || folder;
  }
  const result = await offboardCustomer(client, workspace, { store, signal, keep: save, dryRun: !apply });
  if (!result.savedTo && isBadInput(result.error)) throw result.error;

  const { ok, status, records, error } = result;
  const savedTo = result.savedTo ?? (status === 'already_done' ? earlier[0] : undefined);
  if (!ok) messages.fail(error);
  for (const line of describe(workspace, { ...result, savedTo })) messages.tell(line);
  const counts = Object.fromEntries(LISTS.map((list) => [list, records?.[list].length ?? null]));
  await session.results.write(
    [{ ...ownerOf(workspace), status, ...counts, savedTo: savedTo ?? null }],
    COLUMNS,
  );
}

function describe(workspace: Workspace, { ok, status, records, savedTo }: OffboardResult): string[] {
  const label = labelOf(workspace);
  const admins = records?.workspace.adminEmails?.join(', ');
  if (status === 'planned')
    return [
      `The API cannot undo offboarding ${label}:`,
      '  The subscription stops. Nothing is monitored, and what depends on its modules is discarded.',
      '  Cloud applications are disconnected, and Inbound Gateway and Network settings are cleared.',
      `  Its admins can no longer sign in${admins ? `: ${admins}` : ''}.`,
      '  It leaves your list of customers. Only the records counted below are saved.',
      `Nothing was changed. To go ahead, add --keep FOLDER --confirm ${confirmationOf(workspace)} --apply.`,
    ];
  if (ok) return [`${label} is archived. Its records from before the stop are in ${savedTo}.`];
  return savedTo
    ? [`${label} is not known to be archived, and may still be billed. Run the same command again.`]
    : ['No records were saved, so this run did not change the customer.'];
}

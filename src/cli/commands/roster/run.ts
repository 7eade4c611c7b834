import { mapWorkspaces, planUserSync, type UserSyncPlan, type UserSyncResult } from '../../../msp/index.js';
import { readById } from '../../../names/read-by-id.js';
import { BadInput, withFileName } from '../../errors.js';
import { labelOf, skippedIds } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import { savePlan } from '../apply/save-plan.js';
import type { Flags } from './flags.js';
import { readRoster } from './read-roster.js';
import { type RosterFile, rosterFiles } from './roster-files.js';
import { applySyncs, type CustomerSync, printChanges, printNotes } from './sync-plans.js';

async function planFile(
  session: Session,
  flags: Flags,
  { workspace, file }: RosterFile,
): Promise<CustomerSync> {
  const { client, signal, messages } = session;
  const { unprotectMissing, maxUnprotectPercent, alwaysAllowUnprotect } = flags;
  const roster = await readRoster(session, file, flags);
  const options = { unprotectMissing, maxUnprotectPercent, alwaysAllowUnprotect, signal };
  const plan = await withFileName(file, () =>
    planUserSync(client.forWorkspace(workspace.id), roster, options),
  );

  const label = labelOf(workspace);
  printNotes(session, { workspace, plan });
  const missing = plan.notInRoster.length;
  if (missing > 0 && !unprotectMissing)
    messages.tell(
      `${label}: ${missing} left protected, though missing from the roster or not active in it. See --unprotect-missing.`,
    );
  // They are the difference, and have no row.
  for (const { email } of flags.check ? plan.notInRoster : [])
    messages.tell(`${label}: still protected: ${email}`);
  return { workspace, plan };
}

async function planOne(session: Session, flags: Flags, file: string): Promise<CustomerSync> {
  const { customer } = flags;
  if (!customer) throw new BadInput(`Say whose roster ${file} is, with one --customer.`);
  const workspace =
    (await readById(session.client, customer, session.signal)) ??
    (await WorkspaceIndex.read(session)).find(customer);
  return planFile(session, flags, { workspace, file });
}

/** One customer's bad file stops no other. */
async function planFolder(session: Session, flags: Flags, folder: string): Promise<CustomerSync[]> {
  if (flags.customer) throw new BadInput(`${folder} is a folder. Leave out --customer, or name one file.`);
  const files = await rosterFiles(session, folder, await skippedIds(session, flags));
  const { succeeded, failed, notAttempted } = await mapWorkspaces(
    session.client,
    (_, { id }) => planFile(session, flags, files.get(id) as RosterFile),
    { ...session.job, workspaces: [...files.values()] },
  );
  for (const { workspace, error } of [...failed, ...notAttempted])
    session.messages.fail(error, labelOf(workspace));
  return succeeded.map(({ value }) => value);
}

export async function run(session: Session, flags: Flags, path: string): Promise<void> {
  const ofFolder = await session.files.isFolder(path);
  const syncs = ofFolder ? await planFolder(session, flags, path) : [await planOne(session, flags, path)];
  const plans = syncs.map(({ plan }) => plan);
  await savePlan(session, ofFolder ? plans : (plans[0] as object), flags);
  if (flags.apply) return applySyncs(session, syncs);
  const planned = plans.flatMap(plannedChanges);
  if (flags.check && (planned.length > 0 || plans.some(({ notInRoster }) => notInRoster.length > 0)))
    session.messages.noteDrift();
  await printChanges(session, syncs, planned);
}

const plannedChanges = (plan: UserSyncPlan): UserSyncResult[] =>
  (['add', 'protect', 'unprotect'] as const).flatMap((action) =>
    plan[action].map(({ email }) => ({ workspaceId: plan.workspace, action, email, status: 'planned' })),
  );

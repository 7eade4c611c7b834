import { parseUserSyncPlan } from '../../../msp/index.js';
import { isObject } from '../../../schema/validation.js';
import { readJson } from '../../../table/read-json.js';
import { BadInput, explain, withFileName } from '../../errors.js';
import { skippedIds } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import { applySavedCustomers } from '../baseline/customer-plans.js';
import { applySyncs, printNotes } from '../roster/sync-plans.js';
import type { Flags } from './flags.js';

const CURE = 'Make a plan with --save of roster or baseline.';

/** One roster's plan, or a folder's list of them. */
async function applyRosters(session: Session, flags: Flags, file: string, saved: unknown[]): Promise<void> {
  if (saved.length === 0 || !saved.every((plan) => isObject(plan) && 'version' in plan))
    throw new BadInput(`${file} is not a plan. ${CURE}`);
  const plans = saved.map(parseUserSyncPlan);
  const index = await WorkspaceIndex.read(session);
  const skipped = await skippedIds(session, flags);
  const syncs = plans
    .filter(({ workspace }) => !skipped.has(workspace))
    .map((plan) => {
      const workspace = index.withId(plan.workspace);
      if (workspace) return { workspace, plan };
      throw new BadInput(
        `${file} is for workspace ${plan.workspace}, which was not found in this tenant. Check the credentials, or plan again.`,
      );
    });
  for (const sync of syncs) printNotes(session, sync);
  await applySyncs(session, syncs, flags);
}

export async function run(session: Session, flags: Flags, file: string): Promise<void> {
  const bytes = await session.files.readBytes(file);
  const saved = await withFileName(file, () =>
    readJson({ operation: 'applyPlan', name: 'the plan' }, bytes),
  ).catch((error: unknown) => {
    throw new BadInput(`${explain(error)} ${CURE}`);
  });
  if (!isObject(saved) || saved['kind'] !== 'customers')
    return withFileName(file, () => applyRosters(session, flags, file, [saved].flat()));

  if (flags.skipCustomer) throw new BadInput('For a baseline, give --skip-customer when the plan is made.');
  await applySavedCustomers(session, flags, file, saved);
}

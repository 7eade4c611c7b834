import { openCustomerPlan } from '../../../msp/customers/customer-plan.js';
import type { CustomerPlan, UserSyncPlan } from '../../../msp/index.js';
import { checkTenant, kindOfPlan, readPlan } from '../../../msp/job/open-plan.js';
import { openUserSyncPlan } from '../../../msp/sync/sync-plan.js';
import { isObject } from '../../../schema/validation.js';
import { BadInput, explain, withFileName } from '../../errors.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import { readBaseline } from '../baseline/baseline-file.js';
import { applyCustomers } from '../baseline/customer-plans.js';
import { applySyncs, printWarnings } from '../roster/sync-plans.js';
import type { Flags } from './flags.js';

const OPERATION = 'applyPlan';

const CURE = 'Make a plan with --save of roster or baseline.';

/** One roster's plan, or a folder's list of them. All are checked before any is applied. */
async function applyRosters(session: Session, flags: Flags, file: string, saved: unknown[]): Promise<void> {
  if (saved.length === 0 || !saved.every((plan) => isObject(plan) && 'version' in plan))
    throw new BadInput(`${file} is not a plan. ${CURE}`);
  const plans = saved as UserSyncPlan[];
  for (const plan of plans) {
    // It throws unless the plan is sound.
    openUserSyncPlan(OPERATION, plan);
    const { workspace, tenant } = plan;
    checkTenant(OPERATION, session.client.forWorkspace(workspace), { ...tenant, workspace });
  }
  if (new Set(plans.map(({ workspace }) => workspace)).size < plans.length)
    throw new BadInput(`${file} has two plans for one customer. Plan again.`);

  const index = await WorkspaceIndex.read(session);
  const syncs = plans.map((plan) => {
    const workspace = index.withId(plan.workspace);
    if (workspace) return { workspace, plan };
    throw new BadInput(
      `${file} is for workspace ${plan.workspace}, which was not found in this tenant. Check the credentials, or plan again.`,
    );
  });
  for (const sync of syncs) printWarnings(session, sync);
  await applySyncs(session, syncs, flags.dryRun);
}

export async function run(session: Session, flags: Flags, file: string): Promise<void> {
  const bytes = await session.files.readBytes(file);
  const saved = await withFileName(file, () => readPlan(OPERATION, bytes)).catch((error: unknown) => {
    throw new BadInput(`${explain(error)} ${CURE}`);
  });
  if (kindOfPlan(saved) === 'users')
    return withFileName(file, () => applyRosters(session, flags, file, [saved].flat()));

  const plan = saved as CustomerPlan;
  const desired = flags.baseline && (await readBaseline(session, flags.baseline, flags));
  await withFileName(file, () => {
    // Checked before the question that a terminal asks.
    openCustomerPlan(OPERATION, plan);
    checkTenant(OPERATION, session.client, plan.tenant);
    return applyCustomers(session, plan, desired, flags);
  });
  if (plan.drift.length + plan.unknown.length + plan.errors.length > 0)
    session.messages.tell(
      'What the plan has no change for is shown as it was when the plan was made. To check it again, run baseline.',
    );
}

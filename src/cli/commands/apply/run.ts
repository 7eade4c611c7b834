import { openCustomerPlan } from '../../../msp/customers/customer-plan.js';
import type { CustomerPlan } from '../../../msp/index.js';
import { parseUserSyncPlan } from '../../../msp/index.js';
import { checkTenant } from '../../../msp/job/open-plan.js';
import { isObject } from '../../../schema/validation.js';
import { readJson } from '../../../table/read-json.js';
import { BadInput, explain, withFileName } from '../../errors.js';
import { skippedIds } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import { readBaseline } from '../baseline/baseline-file.js';
import { applyCustomers } from '../baseline/customer-plans.js';
import { applySyncs, printNotes } from '../roster/sync-plans.js';
import type { Flags } from './flags.js';

const OPERATION = 'applyPlan';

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
    readJson({ operation: OPERATION, name: 'the plan' }, bytes),
  ).catch((error: unknown) => {
    throw new BadInput(`${explain(error)} ${CURE}`);
  });
  if (!isObject(saved) || saved['kind'] !== 'customers')
    return withFileName(file, () => applyRosters(session, flags, file, [saved].flat()));

  const plan = saved as unknown as CustomerPlan;
  if (flags.skipCustomer) throw new BadInput('For a baseline, give --skip-customer when the plan is made.');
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

import { planCustomers } from '../../../msp/index.js';
import { BadInput, withFileName } from '../../errors.js';
import type { Session } from '../../session.js';
import { savePlan } from '../apply/save-plan.js';
import { readBaseline } from './baseline-file.js';
import { applyCustomers, printCustomerPlan } from './customer-plans.js';
import type { Flags } from './flags.js';

export async function run(session: Session, flags: Flags, files: string[]): Promise<void> {
  const { customer: only, retryUncertain, inviteInheritedAdmins } = flags;
  const desired = await readBaseline(session, files, flags);
  if (desired.baseline && desired.customers?.length === 0)
    throw new BadInput(
      'The list of customers is empty, so the baseline covers nobody. List some, or leave the list out to cover all.',
    );
  const options = { ...session.job, store: session.store, only, retryUncertain, inviteInheritedAdmins };
  const plan = await withFileName(files.join(' and '), () => planCustomers(session.client, desired, options));
  await savePlan(session, plan, flags);
  await (flags.apply
    ? applyCustomers(session, plan, desired, flags)
    : printCustomerPlan(session, plan, flags));
}

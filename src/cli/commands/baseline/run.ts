import { planCustomers } from '../../../msp/index.js';
import { explain, withFileName } from '../../errors.js';
import type { Session } from '../../session.js';
import { savePlan } from '../apply/save-plan.js';
import { readBaseline } from './baseline-file.js';
import { applyCustomers, printCustomerPlan } from './customer-plans.js';
import type { Flags } from './flags.js';

export async function run(session: Session, flags: Flags, files: string[]): Promise<void> {
  const { customer: only, skipCustomer: skipCustomers, otherBundles, recreate } = flags;
  const { retryUncertain, inviteInheritedAdmins } = flags;
  const desired = await readBaseline(session, files, flags);
  const choices = { only, skipCustomers, otherBundles, recreate, retryUncertain, inviteInheritedAdmins };
  const options = { ...session.job, store: session.store, ...choices };
  const plan = await withFileName(files.join(' and '), () => planCustomers(session.client, desired, options));
  // The notes are to name flags, and not the library's options.
  for (const note of [...plan.unknown, ...plan.errors, ...plan.warnings]) note.message = explain(note);
  await savePlan(session, plan, flags);
  await (flags.apply
    ? applyCustomers(session, plan, desired, flags)
    : printCustomerPlan(session, plan, flags.check));
}

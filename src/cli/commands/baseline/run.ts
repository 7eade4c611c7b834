import { planCustomers } from '../../../msp/index.js';
import { about } from '../../errors.js';
import type { Session } from '../../session.js';
import { readBaseline } from './baseline-file.js';
import { applyCustomers, printCustomerPlan } from './customer-plans.js';
import type { Flags } from './flags.js';

export async function run(session: Session, flags: Flags, file: string): Promise<void> {
  const desired = await readBaseline(session, file, flags);
  const options = { ...session.job, store: session.store() };
  const plan = await about(file, () => planCustomers(session.client, desired, options));
  // Half a plan must not be saved as a whole one.
  session.signal.throwIfAborted();
  if (flags.save) await session.files.savePlan(flags.save, plan);
  if (flags.apply) return applyCustomers(session, plan, desired);
  if (flags.check && plan.changes.length + plan.drift.length > 0) session.messages.noteDrift();
  await printCustomerPlan(session, plan);
}

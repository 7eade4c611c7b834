import { type CustomerPlan, formatUserSyncPlan, type UserSyncPlan } from '../../../msp/index.js';
import { isObject } from '../../../schema/validation.js';
import { about, BadInput } from '../../errors.js';
import { Directory } from '../../scope.js';
import type { Session } from '../../session.js';
import { readBaseline } from '../baseline/baseline-file.js';
import { applyCustomers } from '../baseline/customer-plans.js';
import { applySyncs, tellWarnings } from '../roster/sync-plans.js';
import type { Flags } from './flags.js';

const notAPlan = (file: string): Error =>
  new BadInput(`${file} is not a whole plan in JSON. Make one with --save of roster or baseline.`);

async function readPlan({ files }: Session, file: string): Promise<unknown> {
  const text = await files.readText(file);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which could be one with secrets.
    throw notAPlan(file);
  }
}

/** One roster's plan, or a folder's list of them. All are checked before any is applied. */
async function applyRosters(session: Session, file: string, saved: unknown[]): Promise<void> {
  if (!saved.every((plan) => isObject(plan) && 'version' in plan)) throw notAPlan(file);
  const plans = saved as UserSyncPlan[];
  for (const plan of plans) formatUserSyncPlan(plan);
  if (new Set(plans.map(({ workspace }) => workspace)).size < plans.length)
    throw new BadInput(`${file} has two plans for one customer. Plan again.`);

  const directory = await Directory.read(session);
  const syncs = plans.map((plan) => {
    const workspace = directory.withId(plan.workspace);
    if (workspace) return { workspace, plan };
    throw new BadInput(
      `${file} is for workspace ${plan.workspace}, which was not found in this tenant. Check the credentials, or plan again.`,
    );
  });
  for (const sync of syncs) tellWarnings(session, sync);
  await applySyncs(session, syncs);
}

export async function run(session: Session, { baseline }: Flags, file: string): Promise<void> {
  const saved = await readPlan(session, file);
  if (!isObject(saved) || saved['kind'] !== 'customers')
    return about(file, () => applyRosters(session, file, [saved].flat()));
  const desired = baseline ? await readBaseline(session, baseline) : undefined;
  await about(file, () => applyCustomers(session, saved as unknown as CustomerPlan, desired));
}

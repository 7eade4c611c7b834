import { Option } from 'commander';
import { type CustomerPlan, formatUserSyncPlan, type UserSyncPlan } from '../../msp/index.js';
import { isObject } from '../../schema/validation.js';
import { Directory } from '../directory.js';
import { about, BadInput } from '../errors.js';
import { readText } from '../files.js';
import type { Subcommand } from '../flags.js';
import type { Session } from '../session.js';
import { readBaseline } from './baseline-file.js';
import { applyCustomers } from './customer-plans.js';
import { applySyncs, tellWarnings } from './sync-plans.js';

const notAPlan = (file: string): Error =>
  new BadInput(`${file} is not a whole plan in JSON. Make one with --save of roster or baseline.`);

async function readPlan(file: string): Promise<unknown> {
  const text = await readText(file);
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

export const apply: Subcommand = {
  define: (program) =>
    program
      .command('apply')
      .description('make the changes of a plan that roster or baseline saved')
      .argument('<plan>', 'the file from --save')
      .option('--baseline <file>', 'the file that the plan was made from, if it sets a webhook')
      // The command's name says it already.
      .addOption(new Option('--apply').default(true).hideHelp()),
  examples: ['apply plan.json', 'apply plan.json --baseline baseline.json'],

  async run(session, { baseline }: { baseline?: string }, file: string) {
    const saved = await readPlan(file);
    if (!isObject(saved) || saved['kind'] !== 'customers')
      return about(file, () => applyRosters(session, file, [saved].flat()));
    const desired = baseline ? await readBaseline(baseline, session.env) : undefined;
    await about(file, () => applyCustomers(session, saved as unknown as CustomerPlan, desired));
  },
};

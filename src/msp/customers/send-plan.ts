import pMap from 'p-map';
import type { SecurityApiClient } from '../../index.js';
import { type ApplySettings, applyChanges } from '../apply/apply-changes.js';
import type { Change, ChangeStatus } from '../apply/change.js';
import { mustFollow } from '../apply/reasons.js';
import { sharedReading } from '../apply/shared-reading.js';
import type { CustomerChange, CustomerPlan } from './customer-plan.js';
import { type ApplyRun, describeChange } from './describe-change.js';
import { journalOf, readHistory } from './history.js';
import { channelReader } from './parts/channel-admins.js';
import { addUnlisted, searchTree } from './tree.js';

export interface Outcome {
  change: CustomerChange;
  status: ChangeStatus;
  workspaceId: string | undefined;
  error?: unknown;
}

/** Hands a plan to the engine in two rounds, since a new customer's other changes need the id from its create. */
export async function sendPlan(
  client: SecurityApiClient,
  { changes, tenant, createdAt }: CustomerPlan,
  configs: ApplyRun['configs'],
  settings: Omit<ApplySettings<Change>, 'name'>,
): Promise<Outcome[]> {
  const { operation, store, signal, concurrency } = settings;
  const shared = {
    client,
    store,
    configs,
    options: { signal },
    plannedAt: Date.parse(createdAt),
    newIds: new Map<string, string>(),
    channelsUpFrom: channelReader(client, tenant.workspace, { signal }),
    readTree: sharedReading(async (stop) => addUnlisted(client, await searchTree(client, stop), [], stop)),
  };
  const idOf = (change: CustomerChange): string | undefined =>
    change.workspaceId ?? shared.newIds.get(change.domain);
  const results = new Map<CustomerChange | undefined, Pick<Outcome, 'status' | 'error'>>();
  const creates = changes.filter(({ action }) => action === 'create_workspace');
  const createOf = ({ domain }: CustomerChange) =>
    results.get(creates.find((create) => create.domain === domain));

  /** It throws what stopped the run. */
  async function sendRound(round: CustomerChange[]): Promise<void> {
    if (round.length === 0) return;
    const run = { ...shared, history: readHistory(operation, client, store) };
    const describe = (change: CustomerChange): Promise<Change> => {
      const id = idOf(change) ?? '';
      const isNew = !change.workspaceId && createOf(change)?.status === 'done';
      return describeChange(change, { id, isNew, changes: round.filter((other) => idOf(other) === id) }, run);
    };
    const described = await pMap(round, describe, { concurrency });
    const report = await applyChanges(described, { ...settings, ...journalOf(client) });
    for (const [at, { status, error }] of report.results.entries()) results.set(round[at], { status, error });
    if ('error' in report) throw report.error;
  }

  let stopped: unknown;
  try {
    await sendRound(creates);
    await sendRound(changes.filter((change) => !results.has(change) && idOf(change)));
  } catch (error) {
    stopped = error;
  }
  const unsent = (change: CustomerChange): Pick<Outcome, 'status' | 'error'> =>
    !idOf(change) && createOf(change)?.status === 'planned'
      ? { status: 'planned' }
      : { status: 'not_attempted', error: stopped ?? mustFollow(`create_workspace:${change.domain}`) };
  return changes.map((change) => ({
    change,
    workspaceId: idOf(change),
    ...(results.get(change) ?? unsent(change)),
  }));
}

import type { UsageItem, Workspace } from '../../../index.js';
import { DAY_MS } from '../../../platform/time.js';
import type { ChangeOf } from '../customer-plan.js';
import { USAGE_WINDOW_MS } from '../journal.js';
import {
  ALREADY_DONE,
  type Applying,
  changedSince,
  type Findings,
  type Live,
  type Note,
  type Planning,
  unmet,
  type Verdict,
} from './part.js';

type Change = ChangeOf<'start_subscription'>;
type State =
  { type: 'subscription' } | { type: Change['before']; asOf?: string } | { type: 'unknown'; note: Note };

const iso = (time: number): string => new Date(time).toISOString();

const unknown = (why: string): State => ({
  type: 'unknown',
  note: {
    message: `Whether the subscription runs shows only in usage, and ${why}. Check it in the console, or run again tomorrow.`,
  },
});

const UNCERTAIN: State = {
  type: 'unknown',
  note: {
    message:
      'A start of the subscription was sent, and may not have arrived. Check it in the console. If it does not run, plan and apply with retryUncertain.',
    uncertain: true,
  },
};

async function newestSnapshot({ client, id, options }: Live): Promise<UsageItem | undefined> {
  // The end lies ahead, in case the service's clock does.
  const range = { start: Date.now() - USAGE_WINDOW_MS, end: Date.now() + DAY_MS };
  const snapshots = await client.usage.list(range, options).toArray();
  return snapshots.filter(({ workspaceId }) => workspaceId === id).sort((a, b) => b.time - a.time)[0];
}

/** Usage lags by up to a day, so it is weighed against what applies have noted. */
async function stateOf(domain: string, live: Live, workspace: () => Promise<Workspace>): Promise<State> {
  const snapshot = await newestSnapshot(live);
  const type = snapshot?.subscriptionType?.toLowerCase();
  if (type === 'subscription') return { type };

  const started = await live.journal.recall('started', live.id);
  if (started?.accepted && (snapshot?.time ?? 0) < started.at + DAY_MS) return { type: 'subscription' };
  if (started?.accepted)
    return unknown(`that does not show the start that was accepted at ${iso(started.at)}`);
  if (started && !live.retryUncertain) return UNCERTAIN;

  // A create whose reply never came has no id. The domain was free when it was sent, so this is its workspace.
  const created = await live.journal.recall('created', domain);
  const isOurs = started || (created && (created.workspaceId ?? live.id) === live.id);
  if (!snapshot) return isOurs ? { type: 'initial' } : unknown('there is no recent snapshot');
  if (type !== 'initial' && type !== 'trial' && type !== 'freeze')
    return unknown(`the newest snapshot has the state ${type ?? 'missing'}`);
  // Whoever created the workspace is likely to have started it just afterwards.
  if (!isOurs && snapshot.time < ((await workspace()).workspaceCreationTime ?? 0) + DAY_MS)
    return unknown("the newest snapshot is from the workspace's first day");
  return { type, asOf: iso(snapshot.time) };
}

export async function planSubscription({ ref, wanted, live }: Planning): Promise<Findings> {
  if (wanted.subscribed === undefined) return {};
  // Only sending the start again ends the doubt about it.
  const retryUncertain = wanted.subscribed && live?.retryUncertain === true;
  const state: State = live
    ? await stateOf(ref.domain, { ...live, retryUncertain }, live.workspace)
    : { type: 'initial' };
  if (state.type === 'unknown') return { unknown: [state.note] };
  if (state.type === 'subscription')
    return wanted.subscribed
      ? {}
      : {
          drift: [
            unmet('Its subscription runs, but subscribed is false. A plan never stops one: use the console.'),
          ],
        };
  if (!wanted.subscribed) return {};
  const { type: before, ...asOf } = state;
  return {
    changes: [{ action: 'start_subscription', ...ref, bills: true, before, after: 'subscription', ...asOf }],
  };
}

export async function checkSubscription({ domain, before }: Change, live: Applying): Promise<Verdict> {
  const state = await stateOf(domain, live, () => live.client.workspaces.get(live.options));
  if (state.type === 'subscription') return ALREADY_DONE;
  if (state.type === 'unknown') return { status: 'uncertain', message: state.note.message };
  // A trial begins by itself, with the first device or application.
  if (state.type !== before && !(before === 'initial' && state.type === 'trial'))
    return changedSince(`The subscription's state is now ${state.type}`);
  const { client, id, journal } = live;
  return {
    status: 'due',
    fact: ['started', id],
    async write(options) {
      await client.subscriptions.start(options);
      await journal.note('started', id, { accepted: true });
    },
  };
}

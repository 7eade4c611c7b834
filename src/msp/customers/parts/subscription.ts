import { type Message, option, words } from '../../../errors/words.js';
import type { UsageItem } from '../../../index.js';
import { DAY_MS } from '../../../platform/time.js';
import { type Attempt, mayHold } from '../../apply/attempt.js';
import type { ChangeOf } from '../customer-plan.js';
import { USAGE_WINDOW_MS, wasAccepted, wasSentLately } from '../history.js';
import { changedSince, type Live, type Planning, Refusal, type Write } from './part.js';

type Change = ChangeOf<'start_subscription'>;
type State =
  { type: 'subscription' } | { type: Change['before']; asOf?: string } | { type: 'unknown'; message: string };

const iso = (time: number): string => new Date(time).toISOString();

const unknown = (why: string): State => ({
  type: 'unknown',
  message: `Whether the subscription runs shows only in usage, and ${why}. Check it in the console, or run again tomorrow.`,
});

const UNCERTAIN = words`A start of the subscription was sent, and may not have arrived. Check it in the console. If it does not run, plan and apply with ${option('retryUncertain', true)}.`;

export const newestOf = (snapshots: UsageItem[], id: string): UsageItem | undefined =>
  snapshots.filter(({ workspaceId }) => workspaceId === id).sort((a, b) => b.time - a.time)[0];

/** Usage lags by up to a day, so it is weighed against the latest attempt at a start. */
async function stateOf(domain: string, live: Live, start: Attempt | undefined): Promise<State> {
  // The end lies ahead, in case the service's clock does.
  const range = { start: Date.now() - USAGE_WINDOW_MS, end: Date.now() + DAY_MS };
  const snapshot = newestOf(await live.client.usage.list(range, live.options).toArray(), live.id);
  const type = snapshot?.subscriptionType?.toLowerCase();
  if (type === 'subscription') return { type };

  if (wasSentLately(start) && wasAccepted(start)) {
    // The attempt's note is the state that it started from.
    const wasStoppedSince = type === 'freeze' && (start.note ?? type) !== type;
    if (!wasStoppedSince && (snapshot?.time ?? 0) < start.startedAt + DAY_MS) return { type: 'subscription' };
    return unknown(
      `that shows ${type ?? 'no state'}, though a start was accepted at ${iso(start.startedAt)}`,
    );
  }

  // A create whose reply never came has no id. The domain was free when it was sent, so this is its workspace.
  const created = await live.history?.latest(`create_workspace:${domain}`);
  const isOurs = wasSentLately(start) || (wasSentLately(created) && (created.note ?? live.id) === live.id);
  if (!snapshot) return isOurs ? { type: 'initial' } : unknown('there is no recent snapshot');
  if (type !== 'initial' && type !== 'trial' && type !== 'freeze')
    return unknown(`the newest snapshot has the state ${type ?? 'missing'}`);
  // Whoever created the workspace is likely to have started it just afterwards.
  if (!isOurs && snapshot.time < ((await live.workspace()).workspaceCreationTime ?? 0) + DAY_MS)
    return unknown("the newest snapshot is from the workspace's first day");
  return { type, asOf: iso(snapshot.time) };
}

/** Why not to start a subscription that an offboarding stopped, if one did. */
async function restartRefusal(domain: string, { id, history }: Live): Promise<Message | undefined> {
  const stop = await history?.latest(`stop_subscription:${id}`);
  const start = await history?.latest(`start_subscription:${id}`);
  if (!mayHold(stop) || stop.startedAt < (start?.startedAt ?? 0)) return undefined;
  return words`An offboarding stopped its subscription. Take it out of the file, or to bill it again, plan with ${option('recreate', domain)}.`;
}

export async function planSubscription(planning: Planning): Promise<void> {
  const { ref, live, changes, note, retryUncertain } = planning;
  const { subscribed } = planning.wanted;
  if (subscribed === undefined) return;
  const start = await live?.history?.latest(`start_subscription:${live.id}`);
  const state: State = live ? await stateOf(ref.domain, live, start) : { type: 'initial' };
  if (state.type === 'subscription') {
    const message =
      'Its subscription runs, but subscribed is false. A plan never stops one: use the console.';
    return subscribed ? undefined : note('drift', message, { unmet: true });
  }
  // Only sending the start again ends the doubt about it.
  if (wasSentLately(start) && !wasAccepted(start) && !(subscribed && retryUncertain))
    return note('unknown', UNCERTAIN, { uncertain: true });
  if (state.type === 'unknown') return note('unknown', state.message);
  if (!subscribed) return;

  const recreate = planning.recreate.includes(ref.domain);
  const refused = live && !recreate && (await restartRefusal(ref.domain, live));
  if (refused) throw new Refusal('start_subscription', refused);
  const { type: before, ...asOf } = state;
  const change = {
    action: 'start_subscription',
    ...ref,
    bills: true,
    before,
    after: 'subscription',
  } as const;
  changes.push({ ...change, ...asOf, ...(recreate && { recreate }) });
}

export const subscriptionWrite = ({ domain, before, recreate }: Change, live: Live): Write => ({
  async look({ attempt }) {
    const state = await stateOf(domain, live, attempt);
    if (state.type === 'subscription') return 'holds';
    if (state.type === 'unknown') return { refused: state.message };
    const refused = !recreate && (await restartRefusal(domain, live));
    if (refused) return { refused };
    // A trial begins by itself, with the first device or application.
    const isAsPlanned = state.type === before || (before === 'initial' && state.type === 'trial');
    return isAsPlanned ? 'due' : changedSince(`The subscription's state is now ${state.type}`);
  },
  async send(call) {
    await live.client.subscriptions.start(call);
    return { note: before };
  },
});

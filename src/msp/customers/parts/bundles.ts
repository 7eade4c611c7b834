import { option, words } from '../../../errors/words.js';
import { Bundle, type Subscription } from '../../../index.js';
import type { ChangeOf } from '../customer-plan.js';
import { distinct } from '../desired-state.js';
import { formatValue } from '../format-plan.js';
import { changedSince, type Live, type Planning, Refusal, type Write } from './part.js';

/** The service spells a bundle in camelCase or UPPER_SNAKE, and people write it with spaces. */
const bundleKey = (name: string): string => name.toLowerCase().replace(/[\s_]/g, '');

export const knownBundle = (name: string): Bundle | undefined =>
  Bundle.options.find((known) => bundleKey(known) === bundleKey(name));

const without = (names: readonly string[], others: readonly string[]): string[] =>
  names.filter((name) => !others.some((other) => bundleKey(other) === bundleKey(name)));

const areSame = (names: string[], others: string[]): boolean =>
  without(names, others).length + without(others, names).length === 0;

export async function planBundles(planning: Planning): Promise<void> {
  const { ref, wanted, live, changes, note, otherBundles, checkBundle } = planning;
  if (!wanted.bundles) return;
  const stated = distinct(wanted.bundles, bundleKey).map((name) => knownBundle(name) ?? name);
  const before = (await live?.client.subscriptions.get(live.options))?.bundles ?? [];
  const [added, others] = [without(stated, before), without(before, stated)];
  for (const name of added) await checkBundle(name);

  if (others.length > 0 && otherBundles === 'remove') {
    changes.push({ action: 'replace_bundles', ...ref, bills: true, before, after: stated });
    return;
  }
  if (others.length > 0 && added.length > 0 && !otherBundles)
    throw new Refusal(
      'add_bundles',
      words`It has ${formatValue(others)}, which is not stated, and would be billed for ${formatValue(added)} as well. Plan with ${option('otherBundles', 'keep')} for both, or ${option('otherBundles', 'remove')} to replace it.`,
    );
  for (const name of others) note('drift', `It has the bundle ${name}, which is not stated.`);
  if (added.length > 0)
    changes.push({ action: 'add_bundles', ...ref, bills: true, before, after: [...before, ...added] });
}

/** The subscription with other bundles. A module stays as it is unless they need it otherwise than the old ones. */
async function withBundles(current: Subscription, bundles: string[], live: Live): Promise<Subscription> {
  const needsOf = async (bundles: string[]): Promise<Record<string, unknown>> =>
    (bundles.length > 0 && (await live.client.subscriptions.bundleInfo({ bundles }, live.options)).modules) ||
    {};
  const [old, next] = [await needsOf(current.bundles ?? []), await needsOf(bundles)];
  const kept = Object.entries(current.modules ?? {}).filter(
    ([name]) => JSON.stringify(old[name]) === JSON.stringify(next[name]),
  );
  return { ...current, bundles, modules: { ...next, ...Object.fromEntries(kept) } };
}

export function bundlesWrite(
  { action, before, after }: ChangeOf<'add_bundles' | 'replace_bundles'>,
  live: Live,
): Write {
  const { subscriptions } = live.client;
  // An update would keep the modules of a bundle that goes.
  let replacement: Subscription | undefined;
  return {
    async look() {
      const subscription = await subscriptions.get(live.options);
      const current = subscription.bundles ?? [];
      const hasAdded = without(without(after, before), current).length === 0;
      if (action === 'add_bundles' ? hasAdded : areSame(current, after)) return 'holds';
      if (!areSame(current, before)) return changedSince(`The bundles are now ${formatValue(current)}`);
      if (action === 'replace_bundles') replacement = await withBundles(subscription, after, live);
      return 'due';
    },
    send: (call) =>
      replacement ? subscriptions.replace(replacement, call) : subscriptions.update({ bundles: after }, call),
  };
}

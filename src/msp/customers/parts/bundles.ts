import { BadRequestError } from '../../../errors/classes.js';
import { Bundle, type Subscription } from '../../../index.js';
import type { ChangeOf } from '../customer-plan.js';
import { distinct } from '../desired-state.js';
import { formatValue } from '../format-plan.js';
import { mergeModules } from './merge-modules.js';
import {
  ALREADY_DONE,
  type Applying,
  changedSince,
  type Findings,
  type Live,
  type Planning,
  type Verdict,
} from './part.js';

/** The service spells a bundle in camelCase or UPPER_SNAKE, and people write it with spaces. */
const bundleKey = (name: string): string => name.toLowerCase().replace(/[\s_]/g, '');

export const knownBundle = (name: string): Bundle | undefined =>
  Bundle.options.find((known) => bundleKey(known) === bundleKey(name));

const without = (names: readonly string[], others: readonly string[]): string[] =>
  names.filter((name) => !others.some((other) => bundleKey(other) === bundleKey(name)));

/** `checkNames` has the service check the names, so that a slip stops a customer before anything is made for it. */
export async function planBundles(
  { ref, wanted, live }: Planning,
  checkNames: (bundles: string[]) => Promise<unknown>,
): Promise<Findings> {
  if (!wanted.bundles) return {};
  const stated = distinct(wanted.bundles, bundleKey).map((name) => knownBundle(name) ?? name);
  const before = (await live?.client.subscriptions.get(live.options))?.bundles ?? [];
  const drift = without(before, stated).map((name) => ({
    message: `It has the bundle ${name}, which is not stated. A plan never removes a bundle.`,
  }));
  const added = without(stated, before);
  if (added.length === 0) return { drift };
  await checkNames(added);
  return {
    drift,
    changes: [{ action: 'add_bundles', ...ref, bills: true, before, after: [...before, ...added] }],
  };
}

export async function checkBundles(
  { before, after }: ChangeOf<'add_bundles'>,
  live: Applying,
): Promise<Verdict> {
  const subscription = await live.client.subscriptions.get(live.options);
  const current = subscription.bundles ?? [];
  const added = without(without(after, before), current);
  if (added.length === 0) return ALREADY_DONE;
  if (!live.isNew && without(current, before).length + without(before, current).length > 0)
    return changedSince(`The bundles are now ${formatValue(current)}`);

  const bundles = [...current, ...added];
  const [oldNeeds, newNeeds] = await Promise.all([needsOf(current, live), needsOf(bundles, live)]);
  const modules = mergeModules(subscription.modules, oldNeeds, newNeeds) as Subscription['modules'];
  return {
    status: 'due',
    adviceIfRefused: 'A channel above can limit the bundles on offer: check its rules in the console.',
    write: (options) => live.client.subscriptions.replace({ ...subscription, modules, bundles }, options),
  };
}

async function needsOf(bundles: string[], { client, options }: Live): Promise<unknown> {
  try {
    return (await client.subscriptions.bundleInfo({ bundles }, options)).modules;
  } catch (error) {
    // The service may not answer for no bundles.
    if (bundles.length === 0 && error instanceof BadRequestError) return undefined;
    throw error;
  }
}

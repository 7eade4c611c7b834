import * as z from 'zod';
import { BUNDLES, missingModules, modulesFor } from '../bundles.js';
import { parse, type RouteContext, refuse, route } from '../route.js';
import type { MockWorkspace } from '../state.js';

const shout = (bundle: string): string => bundle.replace(/[A-Z]/g, '_$&').toUpperCase();

const Bundles = z.array(z.string()).refine((all) => new Set(all).size === all.length, 'must be unique');
const Subscription = z.object({
  modules: z.record(z.string(), z.unknown()).default({}),
  bundles: Bundles.default([]),
});
const BundleQuery = z.object({ bundles: Bundles });

const letters = (name: string): string => name.replaceAll('_', '').toLowerCase();

/** On sale are the twelve, as this operation spells them, and any other that a test gave to a workspace. */
function assertOnSale({ tree }: RouteContext, bundles: string[], twelve: string[]): void {
  for (const [index, bundle] of bundles.entries()) {
    const holdsIt = (holder: MockWorkspace): boolean =>
      holder.bundles.some((held) => !BUNDLES.includes(held) && letters(held) === letters(bundle));
    if (!twelve.includes(bundle) && ![...tree.byId.values()].some(holdsIt))
      refuse(400, `bundles.${index} must be one of ${twelve.join(', ')}, or a bundle that a workspace has`);
  }
}

// The vendor's own samples show this for a success. It means nothing.
const STATUS_NAME = '100 CONTINUE';

const moveTo =
  (subscriptionType: 'subscription' | 'freeze', subType: string) =>
  ({ workspace, audit, announce }: RouteContext): string => {
    workspace.subscriptionType = subscriptionType;
    audit(subType, workspace.id);
    announce('subscription-updated', { subscriptionType });
    announce('workspace-status-updated', { status: subscriptionType === 'freeze' ? 'inactive' : 'active' });
    return STATUS_NAME;
  };

export const subscriptionRoutes = {
  'subscriptions.get': route('get', '/v1/subscriptions', ({ workspace: { modules, bundles } }) => ({
    modules,
    bundles,
  })),

  'subscriptions.replace': route(
    'put',
    '/v1/subscriptions',
    (context) => {
      const { workspace, body, audit, announce } = context;
      const subscription = parse(Subscription, body);
      assertOnSale(context, subscription.bundles, BUNDLES);
      // A gap that a test arranged is let stand, so that whatever is read can be written back.
      const missingBefore = missingModules(workspace);
      const missing = missingModules(subscription).filter((name) => !missingBefore.includes(name));
      if (missing.length > 0) refuse(400, `These bundles need ${missing.join(', ')} enabled; see bundleInfo`);
      Object.assign(workspace, subscription);
      audit('subscriptionUpdated', workspace.id);
      announce('subscription-updated', subscription);
      return STATUS_NAME;
    },
    202,
  ),

  'subscriptions.start': route(
    'put',
    '/v1/subscriptions/start',
    moveTo('subscription', 'subscriptionStarted'),
  ),

  'subscriptions.stop': route('put', '/v1/subscriptions/stop', moveTo('freeze', 'subscriptionStopped')),

  'subscriptions.bundleInfo': route('post', '/v1/subscriptions/bundleInfo', (context) => {
    const { bundles } = parse(BundleQuery, context.body);
    assertOnSale(context, bundles, BUNDLES.map(shout));
    return { modules: modulesFor(BUNDLES.filter((bundle) => bundles.includes(shout(bundle)))), bundles };
  }),
};

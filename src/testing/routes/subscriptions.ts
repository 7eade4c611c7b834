import * as z from 'zod/mini';
import { BUNDLES, enabledModules, modulesFor, requiredModules } from '../bundles.js';
import { parse, type RouteContext, refuse, route } from '../route.js';

const shout = (bundle: string): string =>
  bundle
    .split(/(?=[A-Z])/)
    .join('_')
    .toUpperCase();

const Subscription = z.object({
  modules: z._default(z.record(z.string(), z.unknown()), {}),
  bundles: z._default(z.array(z.enum(BUNDLES)), []),
});
const BundleQuery = z.object({ bundles: z.array(z.enum(BUNDLES.map(shout))) });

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
    ({ workspace, body, audit, announce }) => {
      const subscription = parse(Subscription, body);
      const enabled = enabledModules(subscription.modules);
      const missing = new Set(
        requiredModules(subscription.bundles).filter((name) => !enabled.includes(name)),
      );
      if (missing.size > 0)
        refuse(400, `These bundles need ${[...missing].join(', ')} enabled; see bundleInfo`);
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

  'subscriptions.bundleInfo': route('post', '/v1/subscriptions/bundleInfo', ({ body }) => {
    const { bundles } = parse(BundleQuery, body);
    return { modules: modulesFor(BUNDLES.filter((bundle) => bundles.includes(shout(bundle)))), bundles };
  }),
};

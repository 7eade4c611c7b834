import * as z from 'zod';
import type { Call } from '../call/call.js';
import type { CallOptions } from '../call/call-options.js';
import { BadRequestError } from '../errors/classes.js';
import { withUnknownFields } from '../schema/unknown-fields.js';
import { strictObject } from '../schema/validation.js';
import { camelCaseEnum, listOf, maybe, nullOverValue, reply, stated, withoutBlanks } from './fields.js';
import { Resource } from './resource.js';
import { mergeModules } from './subscription-modules.js';

export const Bundle = z.enum([
  'endpointProtection',
  'emailProtection',
  'sase',
  'coroEssentials',
  'coroClassic',
  'coroComplete',
  'managedEndpointProtection',
  'managedEmailProtection',
  'managedSase',
  'managedCoroEssentials',
  'managedCoroClassic',
  'managedCoroComplete',
]);
export type Bundle = z.infer<typeof Bundle>;

const Modules = z.record(z.string(), z.unknown());

/** A field that the service leaves out reads as `null`, so that `replace` can tell it from one that you forgot. */
export const Subscription = reply({
  /** Modules and add-ons, each enabled or not. The service does not document the keys or the values. */
  modules: Modules.nullable().default(null),
  bundles: z.array(camelCaseEnum(Bundle)).nullable().default(null),
});
export interface Subscription extends z.infer<typeof Subscription> {}

// The vendor sells more bundles than it documents, so the service judges the names. It wants each once.
const BundleNames = listOf(camelCaseEnum(Bundle).check(z.minLength(1))).overwrite((names) => [
  ...new Set(names),
]);

const KEEP = 'to keep it, use subscriptions.update';

/** A complete subscription. What `get` gives can be written back, with any fields that the SDK does not know. */
export const SubscriptionInput = reply({
  modules: stated(Modules, KEEP),
  bundles: stated(BundleNames, KEEP),
});
export interface SubscriptionInput extends z.input<typeof SubscriptionInput> {}

export const SubscriptionChanges = strictObject({
  /** All the bundles that the workspace should have. */
  bundles: maybe(BundleNames),
  /** The modules to change, in the shape that `get` gives. */
  modules: maybe(Modules),
});
export interface SubscriptionChanges extends z.input<typeof SubscriptionChanges> {}

export const BundleInfoParams = strictObject({ bundles: BundleNames });
export interface BundleInfoParams extends z.input<typeof BundleInfoParams> {}

export class Subscriptions extends Resource {
  /** Reads this workspace's modules and bundles. */
  get(options?: CallOptions): Promise<Subscription> {
    return this.call('read', 'subscriptions.get', options, (call) =>
      call.send('GET', '/v1/subscriptions', {
        returns: Subscription,
      }),
    );
  }

  /**
   * Overwrites the subscription with exactly these modules and bundles. **Changes billing.** To change a part of it,
   * use `update`.
   */
  async replace(subscription: SubscriptionInput, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'subscriptions.replace', options, (call) =>
      call.send('PUT', '/v1/subscriptions', {
        body: withoutBlanks(call.check(withUnknownFields(SubscriptionInput), subscription)),
      }),
    );
  }

  /**
   * Changes bundles or modules, and keeps the rest. **Changes billing.** A new bundle brings the modules that it needs.
   * Those of a bundle that you drop stay on, unless `modules` switches them off, which **discards their data**.
   */
  async update(changes: SubscriptionChanges, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'subscriptions.update', options, async (call) => {
      const wanted = call.check(SubscriptionChanges, changes);
      const { bundles, modules: named } = withoutBlanks(wanted);
      const read = await call.readFirst('/v1/subscriptions', Subscription);
      call.refuse(nullOverValue(wanted, read, 'use subscriptions.replace'));
      const held = read.bundles ?? [];
      const added = bundles?.filter((name) => !held.includes(name)) ?? [];
      const [oldNeeds, newNeeds] =
        added.length > 0 ? [await needsOf(call, held), await needsOf(call, [...held, ...added])] : [];
      const message =
        'has a value of its own that the new bundles would overwrite: state the one that you want';
      const modules = mergeModules({ current: read.modules, oldNeeds, newNeeds, stated: named }, (path) =>
        call.invalid([{ path, message }]),
      );
      const body = withoutBlanks({ ...read, modules, bundles: bundles ?? read.bundles });
      await call.send('PUT', '/v1/subscriptions', { body });
    });
  }

  /** Starts the paid subscription of a new, trial or inactive workspace. **Changes billing.** */
  async start(options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'subscriptions.start', options, (call) =>
      call.send('PUT', '/v1/subscriptions/start'),
    );
  }

  /**
   * Stops the subscription. **Changes billing, and destroys data**: the workspace becomes inactive and monitors
   * nothing, and the assets that depend on its modules are discarded.
   */
  async stop(options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'subscriptions.stop', options, (call) =>
      call.send('PUT', '/v1/subscriptions/stop'),
    );
  }

  /** Reads which modules some bundles require. It changes nothing, and needs no workspace. */
  bundleInfo(params: BundleInfoParams, options?: CallOptions): Promise<Subscription> {
    return this.call('read', 'subscriptions.bundleInfo', options, async (call) =>
      call.send('POST', '/v1/subscriptions/bundleInfo', {
        body: bundleQuery(call.check(BundleInfoParams, params).bundles),
        returns: Subscription,
        workspaceOptional: true,
      }),
    );
  }
}

// This operation alone spells bundles in UPPER_SNAKE.
const bundleQuery = (bundles: string[]): object => ({
  bundles: bundles.map((name) => name.replace(/[A-Z]/g, '_$&').toUpperCase()),
});

async function needsOf(call: Call, bundles: string[]): Promise<object> {
  try {
    const info = await call.readFirst('/v1/subscriptions/bundleInfo', Subscription, bundleQuery(bundles));
    return info.modules ?? {};
  } catch (error) {
    // The service may not answer for no bundles.
    if (bundles.length === 0 && error instanceof BadRequestError) return {};
    throw error;
  }
}

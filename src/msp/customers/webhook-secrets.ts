import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import type { ChangeOf, CustomerChange, CustomerPlan } from './customer-plan.js';
import { type DesiredCustomers, domainKey, withBaseline } from './desired-state.js';
import type { WebhookConfig } from './ensure-webhook.js';
import { outline } from './parts/webhooks.js';

/** What each plan of this process was made from. It is kept apart, so that no copy or print of a plan has it. */
export const statesOfPlans = new WeakMap<object, DesiredCustomers>();

/** The whole config behind each webhook change. It throws unless every one is there, and is what was reviewed. */
export function webhookConfigs(
  { changes }: CustomerPlan,
  desired: DesiredCustomers | undefined,
): Map<CustomerChange, WebhookConfig> {
  const customers = new Map(desired?.customers?.map((customer) => [domainKey(customer.domain), customer]));

  function configFor({ domain, after }: ChangeOf<'set_webhook'>): WebhookConfig {
    const { webhooks } = withBaseline(desired?.baseline, customers.get(domain) ?? { domain });
    const config = webhooks?.find(({ name }) => name === after.name);
    if (config && JSON.stringify(outline(config, config.status ?? after.status)) === JSON.stringify(after))
      return config;
    const webhook = `the webhook ${clip(after.name)} of ${clip(domain)}`;
    const fault = desired
      ? `${config ? 'differs from the plan in' : 'lacks'} ${webhook}`
      : `is required, because the plan sets ${webhook}, and holds no secret`;
    const message = `${fault}. Nothing was changed. Pass the state that the plan was made from`;
    throw invalidInput('applyCustomerPlan', [{ path: ['desired'], message }]);
  }

  return new Map(
    changes.flatMap((change) => (change.action === 'set_webhook' ? [[change, configFor(change)]] : [])),
  );
}

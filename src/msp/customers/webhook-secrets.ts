import { CustomerIndex } from '../../names/customer-index.js';
import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import type { ChangeOf, CustomerChange, CustomerPlan } from './customer-plan.js';
import { type DesiredCustomers, withBaseline } from './desired-state.js';
import type { WebhookConfig } from './ensure-webhook.js';
import { outline } from './parts/webhooks.js';

/** What each plan of this process was made from. It is kept apart, so that no copy or print of a plan has it. */
export const statesOfPlans = new WeakMap<object, DesiredCustomers>();

/** The complete config behind each webhook change. It throws unless every one is there, and is what was reviewed. */
export function webhookConfigs(
  { changes, tenant }: CustomerPlan,
  desired: DesiredCustomers | undefined,
): Map<CustomerChange, WebhookConfig> {
  const customers = new CustomerIndex(({ domain }) => ({ id: domain, domain }), desired?.customers);

  function configFor({ domain, workspaceId, after }: ChangeOf<'set_webhook'>): WebhookConfig {
    const [customer = { domain }] = customers.withDomain(domain);
    const stated =
      workspaceId === tenant.workspace ? desired?.self : withBaseline(desired?.baseline, customer);
    const config = stated?.webhooks?.find(({ name }) => name === after.name);
    if (config && JSON.stringify(outline(config, config.status ?? after.status)) === JSON.stringify(after))
      return config;
    const webhook = `the webhook ${clip(after.name)} of ${clip(domain)}`;
    const fault = desired
      ? `${config ? 'differs from the plan in' : 'lacks'} ${webhook}`
      : `is required, because the plan sets ${webhook}, and holds no secret`;
    const message = `${fault}. Nothing was changed. Pass what the plan was made from`;
    throw invalidInput('applyCustomerPlan', [{ path: ['desired'], message }]);
  }

  return new Map(
    changes.flatMap((change) => (change.action === 'set_webhook' ? [[change, configFor(change)]] : [])),
  );
}

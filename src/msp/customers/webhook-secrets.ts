import { CustomerIndex } from '../../names/customer-index.js';
import { invalidOption } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { refuse, type Source } from '../../table/source.js';
import type { ChangeOf, CustomerPlan } from './customer-plan.js';
import { type CustomerBaseline, type DesiredCustomers, withBaseline } from './desired-state.js';
import type { WebhookConfig } from './ensure-webhook.js';
import { outline } from './parts/webhooks.js';

/** In a webhook's URL, secret and headers, `${NAME}` stands for that variable. */
export function withVariables(
  source: Source,
  { baseline, self, customers }: DesiredCustomers,
  env: Record<string, string | undefined>,
): DesiredCustomers {
  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      // A baseline from someone else must not be able to send our credentials to a webhook.
      if (/^(SECURITY_API|WORKSPACE_SECURITY)_/i.test(name))
        refuse(source, `uses ${name}, which is not for webhooks. Use a variable of your own`);
      return env[name] || refuse(source, `needs the variable ${name}. Set it, or put it in the env file`);
    });
  const fillWebhook = ({ url, secret, headers, ...rest }: WebhookConfig): WebhookConfig => ({
    ...rest,
    url: fill(url),
    secret: fill(secret),
    headers:
      headers && Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)])),
  });
  const filled = <State extends CustomerBaseline>(state: State): State =>
    state.webhooks ? { ...state, webhooks: state.webhooks.map(fillWebhook) } : state;
  return {
    ...(baseline && { baseline: filled(baseline) }),
    ...(self && { self: filled(self) }),
    ...(customers && { customers: customers.map(filled) }),
  };
}

/** What each plan of this process was made from. It is kept apart, so that no copy or print of a plan has it. */
export const statesOfPlans = new WeakMap<object, DesiredCustomers>();

export type ConfigOf = (change: ChangeOf<'set_webhook'>) => WebhookConfig;

/** Finds the complete config behind a webhook change. It throws unless every one is there, and is what was reviewed. */
export function webhookConfigs(
  { changes, tenant }: CustomerPlan,
  desired: DesiredCustomers | undefined,
): ConfigOf {
  const customers = new CustomerIndex(({ domain }) => ({ id: domain, domain }), desired?.customers);
  const configOf: ConfigOf = ({ domain, workspaceId, before, after }) => {
    const [customer = { domain }] = customers.withDomain(domain);
    const stated =
      workspaceId === tenant.workspace ? desired?.self : withBaseline(desired?.baseline, customer);
    const config = stated?.webhooks?.find(({ name }) => name === after.name);
    const now = config && outline(config, config.status ?? after.status, before);
    if (config && JSON.stringify(now) === JSON.stringify(after)) return config;
    const webhook = `the webhook ${clip(after.name)} of ${clip(domain)}`;
    const fault = desired
      ? `${config ? 'differs from the plan in' : 'lacks'} ${webhook}`
      : `is required, because the plan sets ${webhook}, and holds no secret`;
    const message = `${fault}. Nothing was changed. Pass what the plan was made from`;
    throw invalidOption('applyCustomerPlan', 'desired', message);
  };
  for (const change of changes) if (change.action === 'set_webhook') configOf(change);
  return configOf;
}

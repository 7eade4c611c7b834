export {
  type ApplyCustomerPlanOptions,
  applyCustomerPlan,
  type CustomerChangeResult,
  type CustomerPlanReport,
} from './apply-customer-plan.js';
export type { CustomerChange, CustomerNote, CustomerPlan } from './customer-plan.js';
export type { CustomerBaseline, DesiredCustomer, DesiredCustomers } from './desired-state.js';
export { type EnsuredWebhook, ensureWebhook, type WebhookConfig } from './ensure-webhook.js';
export { formatCustomerPlan } from './format-plan.js';
export { type ParseCustomersOptions, parseCustomers } from './parse-customers.js';
export { type PlanCustomersOptions, planCustomers } from './plan-customers.js';

import type * as z from 'zod';
import { withWords, words, wordsOf } from '../../errors/words.js';
import { BadRequestError, type SecurityApiClient } from '../../index.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { asPreview } from '../apply/apply-changes.js';
import { type ChangeStatus, isOk } from '../apply/change.js';
import { changeShape, SettleMs } from '../apply/options.js';
import { checkPlanAge, checkTenant } from '../job/open-plan.js';
import { workspaceOf } from '../job/options.js';
import {
  type CustomerChange,
  type CustomerNote,
  type CustomerPlan,
  openCustomerPlan,
} from './customer-plan.js';
import { DesiredCustomers } from './desired-state.js';
import { summaryOf } from './format-plan.js';
import { isRepeatable, type Outcome, sendPlan } from './send-plan.js';
import { statesOfPlans, webhookConfigs } from './webhook-secrets.js';

const OPERATION = 'applyCustomerPlan';

const ApplyCustomerPlanOptions = strictObject({
  ...changeShape,
  /**
   * Remembers what was sent, so that nothing is created, invited or billed twice, even by applies that run side by
   * side. Give the same one to `planCustomers`. Only a dry run, or a plan that can safely be repeated, may have none.
   */
  store: StoreOption.optional(),
  /** The state that the plan was made from. A saved plan that sets a webhook needs it, for the secrets and the URL. */
  desired: DesiredCustomers.optional(),
  /** Hears the changes that are still due, if any are, before anything is sent. Throw to send nothing. */
  confirm: callback<(due: CustomerChange[]) => unknown>().optional(),
  /** How long to wait for the service to show a change, before it is `unconfirmed`. The default is 10,000. */
  settleMs: SettleMs,
});
/** The options of `applyCustomerPlan`. */
export interface ApplyCustomerPlanOptions extends z.input<typeof ApplyCustomerPlanOptions> {}

/** What became of one change. */
export interface CustomerChangeResult {
  change: CustomerChange;
  status: ChangeStatus;
  /** The change on one line, as the plan prints it. */
  summary: string;
  /** The customer's workspace, also one that was just created. */
  workspaceId?: string;
  /** Why it does not hold. */
  message?: string;
  error?: unknown;
}

/** What `applyCustomerPlan` did. */
export interface CustomerPlanReport {
  /** Every change holds, or in a dry run would be sent, and `notPlanned` and `unresolved` are empty. */
  ok: boolean;
  /** One for each change, in the plan's order. */
  results: CustomerChangeResult[];
  /** The plan's `errors`: the customers that nothing was done for, those that were refused included. */
  notPlanned: CustomerNote[];
  /** What is stated and has no change, yet is not known to hold: the plan's `unknown`, and its `unmet` drift. */
  unresolved: CustomerNote[];
}

/**
 * Carries out a plan, or its saved JSON. It can **change billing**, **discard data** and **grant admin rights**, as
 * the plan marks. It is safe to run again: what holds is not sent, and what was changed since is `refused`. One
 * customer's failure stops no other, and a subscription is not started if its settings or bundles could not be set.
 * A plan of another tenant, or one that is over seven days old, is rejected.
 */
export async function applyCustomerPlan(
  client: SecurityApiClient,
  plan: CustomerPlan | string | Uint8Array,
  options: ApplyCustomerPlanOptions = {},
): Promise<CustomerPlanReport> {
  const { desired, confirm, store, ...rest } = checkInput(OPERATION, ApplyCustomerPlanOptions, options);
  const opened = openCustomerPlan(OPERATION, plan);
  workspaceOf(client, OPERATION);
  checkTenant(OPERATION, client, opened.tenant);
  if (!rest.dryRun) checkPlanAge(OPERATION, opened.createdAt);
  const configOf = webhookConfigs(opened, desired ?? statesOfPlans.get(plan as object));
  const once = opened.changes.find((change) => !isRepeatable(change));
  if (once && !store && !rest.dryRun) {
    const cure = "Nothing was changed. Pass the same one to every plan and apply, such as fileStore('state')";
    throw invalidOption(OPERATION, 'store', `is required, so that ${once.action} is not sent twice. ${cure}`);
  }

  const settings = { ...rest, store, operation: OPERATION };
  if (confirm && !settings.dryRun) {
    const preview = await sendPlan(client, opened, configOf, asPreview(settings));
    // One that could not be looked at may be due by its turn.
    const due = preview.filter(({ status }) => !['already_done', 'refused'].includes(status));
    if (due.length > 0) await confirm(due.map(({ change }) => change));
  }
  const results = (await sendPlan(client, opened, configOf, settings)).map(resultOf);
  const unresolved = [...opened.unknown, ...opened.drift.filter(({ unmet }) => unmet)];
  const ok = opened.errors.length + unresolved.length === 0 && results.every(isOk);
  return { ok, results, notPlanned: opened.errors, unresolved };
}

const BUNDLE_ADVICE = ' A channel above can limit the bundles on offer: check its rules in the console.';

function resultOf({ change, status, workspaceId, error }: Outcome): CustomerChangeResult {
  const result = { change, status, summary: summaryOf(change), ...(workspaceId && { workspaceId }) };
  if (error === undefined) return result;
  const isAboutBundles = error instanceof BadRequestError && change.action.endsWith('_bundles');
  const message = words`${wordsOf(error)}${isAboutBundles ? BUNDLE_ADVICE : ''}`;
  return withWords({ ...result, message: String(message), error }, message);
}

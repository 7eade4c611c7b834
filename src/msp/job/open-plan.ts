import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { clip, isObject, type Schema } from '../../schema/validation.js';
import { readJson } from '../../table/read-json.js';
import type { UserFile } from '../../table/source.js';

const NAME = 'the plan';

export const PlanVersion = z.literal(
  1,
  'must be the number 1; a later version needs a later release of this package',
);

const WRONG_KIND = {
  users: 'is for customers, not users. Pass it to applyCustomerPlan',
  customers: 'is not a plan from planCustomers',
};
type PlanKind = keyof typeof WRONG_KIND;

/** A roster's plan was released without a `kind`. */
const kindOfPlan = (plan: unknown): PlanKind =>
  isObject(plan) && plan['kind'] === 'customers' ? 'customers' : 'users';

const isFile = (plan: unknown): plan is UserFile =>
  typeof plan === 'string' || ArrayBuffer.isView(plan) || plan instanceof ArrayBuffer;

/** The value in a saved plan's text or bytes, not yet checked. Anything else is that value already. */
export const readPlan = (operation: string, plan: unknown): unknown =>
  isFile(plan) ? readJson({ operation, name: NAME }, plan) : plan;

/** Checks a plan, or the JSON that one was saved as. */
export function openPlan<Plan>(operation: string, kind: PlanKind, schema: Schema<Plan>, plan: unknown): Plan {
  const value = readPlan(operation, plan);
  // These two come first, so that another kind or version is not buried in complaints about its fields.
  if (kindOfPlan(value) !== kind)
    throw invalidInput(operation, [{ path: [], message: WRONG_KIND[kind] }], NAME);
  checkInput(operation, z.object({ version: PlanVersion }), value, NAME);
  return checkInput(operation, schema, value, NAME);
}

const MAX_AGE_DAYS = 7;

/** Refuses to apply a plan that is too old to say what is wanted. A dry run may still show it. */
export function checkPlanAge(operation: string, createdAt: string): void {
  if (Date.now() - Date.parse(createdAt) <= MAX_AGE_DAYS * DAY_MS) return;
  const message = `was made on ${clip(createdAt).slice(0, 10)}, and can be applied for only ${MAX_AGE_DAYS} days. Plan again`;
  throw invalidInput(operation, [{ path: [], message }], NAME);
}

/** Refuses a plan that was made for another workspace or service. The first roster plans name no `baseUrl`. */
export function checkTenant(
  operation: string,
  client: SecurityApiClient,
  { workspace, baseUrl = client.baseUrl }: { workspace: string; baseUrl?: string | undefined },
): void {
  if (workspace === client.workspace && baseUrl === client.baseUrl) return;
  const message = `is ${clip(workspace)} at ${clip(baseUrl)}, but the client is for ${client.workspace} at ${client.baseUrl}. Use the credentials and workspace that the plan was made with, or plan again`;
  throw invalidInput(operation, [{ path: ['tenant'], message }]);
}

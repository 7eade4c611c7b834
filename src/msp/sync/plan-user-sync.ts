import * as z from 'zod';
import { NewUser, type ProtectedUser, type SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { printsAs } from '../../platform/printing.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { Count, strictObject } from '../../schema/validation.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { planWarnings } from './plan-warnings.js';
import { formatUserSyncPlan, type UserSyncPlan } from './sync-plan.js';

const PlanOptions = strictObject({
  /** Also unprotects users who are not in the roster, which **closes their tickets**. Off by default. Nobody is ever deleted. */
  unprotectMissing: z._default(z.boolean(), false),
  /** The largest share of the protected users that one plan may unprotect. The default is 20. */
  maxUnprotectPercent: z._default(z.number().check(z.gte(0), z.lte(100)), 20),
  /** So many users may be unprotected whatever their share, as a small customer needs. The default is 0. */
  alwaysAllowUnprotect: z._default(Count, 0),
  /** An empty roster is usually a broken export, and is refused without this. */
  allowEmptyRoster: z._default(z.boolean(), false),
  signal: jobShape.signal,
});
export interface PlanOptions extends z.input<typeof PlanOptions> {}

const RosterUsers = z.object({
  users: z.array(
    z.object({
      email: z.pipe(z.string().check(z.trim()), NewUser.shape.email),
      name: z.nullish(z.string()),
    }),
    'must be an array, such as parseRoster(file).users',
  ),
});

/** A workspace's users by `emailKey`. Of two records with one address, a protected one counts. */
export async function usersByEmail(
  client: SecurityApiClient,
  signal: AbortSignal | undefined,
): Promise<Map<string, ProtectedUser>> {
  const users = new Map<string, ProtectedUser>();
  for await (const user of client.users.list({}, { signal })) {
    const key = emailKey(user.email);
    if (!users.get(key)?.protectedUser) users.set(key, user);
  }
  return users;
}

const person = ({ email, name }: Pick<ProtectedUser, 'email' | 'name'>): NewUser =>
  name ? { email, name } : { email };

/** Compares a roster with the workspace's users, ignoring case. It only reads. The plan prints as a diff. */
export async function planUserSync(
  client: SecurityApiClient,
  users: readonly NewUser[],
  options: PlanOptions = {},
): Promise<UserSyncPlan> {
  const { unprotectMissing, maxUnprotectPercent, alwaysAllowUnprotect, allowEmptyRoster, signal } =
    checkInput('planUserSync', PlanOptions, options);
  // The checked copy is not kept, since the largest roster does not fit in memory twice.
  checkInput('planUserSync', RosterUsers, { users });
  const workspace = workspaceOf(client, 'planUserSync');
  if (users.length === 0 && !allowEmptyRoster) {
    throw invalidInput('planUserSync', [
      { path: ['users'], message: 'is empty. If the roster really is, pass allowEmptyRoster: true' },
    ]);
  }

  const current = await usersByEmail(client, signal);
  const createdAt = new Date().toISOString();
  const plan: UserSyncPlan = {
    version: 1,
    workspace,
    createdAt,
    add: [],
    protect: [],
    unprotect: [],
    unchanged: [],
    notInRoster: [],
    tenant: { baseUrl: client.baseUrl },
  };
  const inRoster = new Set<string>();
  for (const { email, name } of users) {
    const wanted = { email: email.trim(), name };
    const key = emailKey(wanted.email);
    if (inRoster.has(key)) continue;
    inRoster.add(key);
    const user = current.get(key);
    if (user) plan[user.protectedUser ? 'unchanged' : 'protect'].push(person(user));
    else plan.add.push(person(wanted));
  }
  for (const [key, user] of current) {
    if (user.protectedUser && !inRoster.has(key))
      plan[unprotectMissing ? 'unprotect' : 'notInRoster'].push(person(user));
  }

  const leaving = plan.unprotect.length;
  const protectedNow = leaving + plan.unchanged.length;
  if (leaving > alwaysAllowUnprotect && leaving * 100 > protectedNow * maxUnprotectPercent) {
    const needed = Math.ceil((leaving * 100) / protectedNow);
    const message = `is ${maxUnprotectPercent}, but the plan would unprotect ${leaving} of ${protectedNow} protected users in workspace ${workspace}. If the roster is right, pass maxUnprotectPercent: ${needed} or alwaysAllowUnprotect: ${leaving}`;
    throw invalidInput('planUserSync', [{ path: ['maxUnprotectPercent'], message }]);
  }

  const warnings = await planWarnings(client, plan, [...current.keys()], signal);
  if (warnings.length > 0) plan.warnings = warnings;
  return printsAs(plan, () => formatUserSyncPlan(plan));
}

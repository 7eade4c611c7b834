import * as z from 'zod';
import { NewUser, type ProtectedUser, type SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { refuse } from '../../table/source.js';
import { jobShape, workspaceOf } from '../job/options.js';
import type { Roster } from '../roster/parse-roster.js';
import type { RosterUser } from '../roster/roster-user.js';
import { doneByOwnPlan } from './plan-history.js';
import { aliasWarning, domainWarning, seatWarning } from './plan-warnings.js';
import { completePlan, type StoredPlan, type UserSyncPlan } from './sync-plan.js';
import { pastLimit, UnprotectLimit } from './unprotect-limit.js';

const OPERATION = 'planUserSync';
const ROSTER = { operation: OPERATION, name: 'the roster' };

const PlanUserSyncOptions = strictObject({
  /** Also unprotects users who are not active in the roster, which **closes their tickets**. Nobody is ever deleted. */
  unprotectMissing: z.boolean().default(false),
  ...UnprotectLimit.shape,
  signal: jobShape.signal,
});
export interface PlanUserSyncOptions extends z.input<typeof PlanUserSyncOptions> {}

const RosterUsers = z.object({
  users: z.array(
    z.object({
      email: z.string().trim().pipe(NewUser.shape.email),
      name: z.string().nullish(),
      aliases: z.array(z.string()).optional(),
    }),
    'must be an array, such as parseRoster(file).users',
  ),
});

const person = ({ email, name }: Pick<ProtectedUser, 'email' | 'name'>): StoredPlan['add'][number] =>
  name ? { email, name } : { email };

/** Compares a roster, or a list of people, with the workspace's users, ignoring case. It only reads. */
export async function planUserSync(
  client: SecurityApiClient,
  roster: Roster | readonly RosterUser[],
  options: PlanUserSyncOptions = {},
): Promise<UserSyncPlan> {
  const { unprotectMissing, signal, ...limit } = checkInput(OPERATION, PlanUserSyncOptions, options);
  const { users = roster as RosterUser[] }: Partial<Roster> = Object(roster);
  checkInput(OPERATION, RosterUsers, { users });
  const workspace = workspaceOf(client, OPERATION);
  if (users.length === 0) refuse(ROSTER, 'has nobody in it who is active. Export it again');

  const current = new Map<string, ProtectedUser>();
  for await (const user of client.users.list({}, { signal })) {
    const key = emailKey(user.email);
    // Of two records with one address, a protected one counts.
    if (!current.get(key)?.protectedUser) current.set(key, user);
  }
  const protectedNow = [...current.values()].filter((user) => user.protectedUser).length;
  const { missing, renamed, ...groups } = compare(users, current);
  const unread = users.flatMap(({ unreadLine }) => unreadLine ?? []);
  // A line that was not read could be a person, who would be taken for a leaver.
  const unprotects = unprotectMissing && unread.length === 0;
  const holdsBack = unprotectMissing && missing.length > 0;
  const plan: StoredPlan = {
    version: 1,
    workspace,
    createdAt: new Date().toISOString(),
    ...groups,
    unprotect: unprotects ? missing : [],
    notInRoster: unprotects ? [] : missing,
    unreadLines: [
      ...new Set(unread.filter(({ isAccepted }) => holdsBack || !isAccepted).map(({ line }) => line)),
    ],
    limit,
    tenant: { baseUrl: client.baseUrl },
    warnings: aliasWarning(renamed),
  };
  const message = pastLimit(limit, plan.unprotect.length, protectedNow);
  if (message) refuse(ROSTER, message, 'the plan');
  const joining = plan.add.length + plan.protect.length;
  if (joining > 0) {
    const settings = await client.workspaces.get({ signal });
    plan.warnings.push(
      ...seatWarning(settings, protectedNow + joining - plan.unprotect.length),
      ...domainWarning(plan.add, [...current.keys(), settings.domain || []].flat()),
    );
  }
  const complete = completePlan(plan);
  doneByOwnPlan.set(complete, new Map());
  return complete;
}

type Groups = Pick<StoredPlan, 'add' | 'protect' | 'unchanged' | 'unknown'>;

function compare(users: readonly RosterUser[], current: Map<string, ProtectedUser>) {
  const groups: Groups = { add: [], protect: [], unchanged: [], unknown: [] };
  const renamed: { email: string; alias: string }[] = [];
  const keyOf = (email: string): string => emailKey(email.trim());
  const byKey = new Map<string, RosterUser>();
  for (const user of users) if (!byKey.has(keyOf(user.email))) byKey.set(keyOf(user.email), user);
  const unclaimed = new Map([...current].filter(([key, user]) => user.protectedUser && !byKey.has(key)));

  for (const [key, { email, name, aliases = [], unknownStatuses }] of byKey) {
    const wanted = person({ email: email.trim(), name });
    const own = current.get(key);
    // Whoever is protected under their own address needs no other record, which may be a leaver's.
    const alias = own?.protectedUser ? undefined : aliases.map(keyOf).find((each) => unclaimed.has(each));
    const user = alias ? unclaimed.get(alias) : own;
    if (alias) {
      unclaimed.delete(alias);
      renamed.push({ email: wanted.email, alias });
    }
    if (unknownStatuses?.length) groups.unknown.push({ ...wanted, unknownStatuses });
    else if (user) groups[user.protectedUser ? 'unchanged' : 'protect'].push(person(user));
    else groups.add.push(wanted);
  }
  return { ...groups, renamed, missing: [...unclaimed.values()].map(person) };
}

import * as z from 'zod/mini';
import type { ProtectedUser, SecurityApiClient } from '../../index.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import type { Named } from '../../schema/named.js';
import { strictObject } from '../../schema/validation.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { type Change, isSettled, keyOf, type UserSyncResult, wantsProtection } from './change.js';
import { usersByEmail } from './plan-user-sync.js';
import { readBack } from './read-back.js';
import { Sender } from './sender.js';
import { openPlan, type UserSyncPlan } from './sync-plan.js';

const BATCH_SIZE = 200;
const DEFAULT_MAX_LIST_LAG_MS = 10_000;

const ApplyOptions = strictObject({
  concurrency: jobShape.concurrency,
  signal: jobShape.signal,
  onProgress: jobShape.onProgress,
  /** How long to wait for the list of users to show a change that the service accepted. The default is 10,000. */
  maxListLagMs: z._default(z.number().check(z.gte(0)), DEFAULT_MAX_LIST_LAG_MS),
});
export type ApplyOptions = Named<z.input<typeof ApplyOptions>>;

export interface UserSyncReport {
  /** Whether every status is `done` or `already_done`. */
  ok: boolean;
  results: UserSyncResult[];
}

/**
 * Carries out a plan, or its saved JSON. **Changes who is protected, and so the bill.** It sends only what is
 * still needed, so after any failure the same plan can be applied again.
 */
export async function applyUserSync(
  client: SecurityApiClient,
  plan: UserSyncPlan | string,
  options: ApplyOptions = {},
): Promise<UserSyncReport> {
  const settings = checkInput('applyUserSync', ApplyOptions, options);
  const { concurrency, signal } = settings;
  const opened = openPlan('applyUserSync', plan);
  const workspace = workspaceOf(client, 'applyUserSync');
  if (opened.workspace !== workspace) {
    const message = `was made for workspace ${opened.workspace}, but the client is on ${workspace}. Use forWorkspace(plan.workspace), or plan again`;
    throw invalidInput('applyUserSync', [{ path: [], message }], 'the plan');
  }

  const changes = (['add', 'protect', 'unprotect'] as const).flatMap((action) =>
    opened[action].map(
      (person): Change => ({ person, result: { email: person.email, action, status: 'already_done' } }),
    ),
  );
  const before = changes.length > 0 ? await usersByEmail(client, signal) : new Map<string, ProtectedUser>();
  const needed = changes.filter((change) => !isSettled(change, before));
  const recordOf = ({ person }: Change): ProtectedUser | undefined => before.get(keyOf(person));
  const update = (change: Change): Promise<ProtectedUser> => {
    const { email } = recordOf(change) ?? change.person;
    return client.users.update({ email, protectedUser: wantsProtection(change) }, { signal });
  };
  const updateEach = (batch: Change[]): Promise<ProtectedUser[]> => Promise.all(batch.map(update));
  const add = async (batch: Change[]): Promise<ProtectedUser[]> => {
    const people = batch.map(({ person }) => person);
    return (await client.users.add(people, { signal })).users;
  };

  const leavers = needed.filter((change) => !wantsProtection(change));
  const joiners = needed.filter(wantsProtection);
  const newcomers = joiners.filter((change) => !recordOf(change));
  const sender = new Sender(needed.length, settings);
  // Leavers first: they free the seats that joiners may need.
  await sender.sendAll(leavers, 1, concurrency, updateEach);
  await sender.sendAll(joiners.filter(recordOf), 1, concurrency, updateEach);
  await sender.sendAll(newcomers, BATCH_SIZE, 1, add);

  const sent = needed.filter(({ result }) => result.status !== 'not_attempted');
  await readBack(client, sent, settings);
  const results = changes.map(({ result }) => result);
  return { ok: results.every(({ status }) => status === 'done' || status === 'already_done'), results };
}

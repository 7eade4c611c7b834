import * as z from 'zod';
import { withEither } from '../../async/abort.js';
import type { ProtectedUser, SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { waitForLease } from '../../state/lease.js';
import { StoreOption } from '../../state/store.js';
import { checkTenant } from '../job/open-plan.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { holds } from '../job/status.js';
import { type Change, isSettled, type UserSyncResult, wantsProtection } from './change.js';
import { readBack } from './read-back.js';
import { Sender } from './sender.js';
import { openUserSyncPlan, type UserSyncPlan } from './sync-plan.js';
import { usersByEmail } from './users-by-email.js';

const OPERATION = 'applyUserSync';
const BATCH_SIZE = 200;
/** How long a killed run keeps the next one waiting. */
const LEASE_MS = 10_000;
const DEFAULT_MAX_LIST_LAG_MS = 10_000;

const ApplyOptions = strictObject({
  concurrency: jobShape.concurrency,
  signal: jobShape.signal,
  onProgress: jobShape.onProgress,
  /**
   * Keeps two runs off one customer. The second waits up to 12 seconds for the first, and after that its changes
   * are `not_attempted`.
   */
  store: z.optional(StoreOption),
  /** Only reads. Each change that would be sent is `not_attempted`. */
  dryRun: z._default(z.boolean(), false),
  /** How long to wait for the list of users to show a change that the service accepted. The default is 10,000. */
  maxListLagMs: z._default(z.number().check(z.gte(0)), DEFAULT_MAX_LIST_LAG_MS),
});
export interface ApplyOptions extends z.input<typeof ApplyOptions> {}
type Settings = z.output<typeof ApplyOptions>;

export interface UserSyncReport {
  /** Whether every status is `done` or `already_done`. */
  ok: boolean;
  results: UserSyncResult[];
}

/**
 * Carries out a plan, or its saved JSON. **Changes who is protected, and so the bill. Unprotecting closes a user's
 * tickets.** It sends only what is still needed, so after any failure the same plan can be applied again.
 * A plan for another workspace or service address is refused.
 */
export async function applyUserSync(
  client: SecurityApiClient,
  plan: UserSyncPlan | string | Uint8Array,
  options: ApplyOptions = {},
): Promise<UserSyncReport> {
  const settings = checkInput(OPERATION, ApplyOptions, options);
  const opened = openUserSyncPlan(OPERATION, plan);
  const workspace = workspaceOf(client, OPERATION);
  checkTenant(OPERATION, client, { ...opened.tenant, workspace: opened.workspace });

  const changes = (['add', 'protect', 'unprotect'] as const).flatMap((action) =>
    opened[action].map(
      (person): Change => ({ person, result: { email: person.email, action, status: 'already_done' } }),
    ),
  );
  if (changes.length > 0) await syncAlone(client, workspace, changes, settings);
  const results = changes.map(({ result }) => result);
  return { ok: opened.ok && results.every(holds), results };
}

/** The users are read under the lease, so a run that had to wait sees what the other one did. */
async function syncAlone(
  client: SecurityApiClient,
  workspace: string,
  changes: Change[],
  settings: Settings,
): Promise<void> {
  const { store, signal } = settings;
  if (!store || settings.dryRun) return sync(client, changes, settings);
  const key = `user-sync:${encodeURIComponent(client.baseUrl)}:${encodeURIComponent(workspace)}:lease`;
  const lease = await waitForLease(store, key, LEASE_MS, { signal });
  if (!lease) {
    const error = new Error(`Another run is syncing the users of ${workspace}. Run again when it has ended.`);
    for (const { result } of changes) Object.assign(result, { status: 'not_attempted', error });
    return;
  }
  try {
    await withEither(lease.signal, signal ?? lease.signal, (either) =>
      sync(client, changes, { ...settings, signal: either }),
    );
  } finally {
    await lease.release();
  }
}

/** Sends the changes that are still needed, and sets the status of each. */
async function sync(client: SecurityApiClient, changes: Change[], settings: Settings): Promise<void> {
  const { concurrency, signal } = settings;
  const before = await usersByEmail(client, signal);
  const needed = changes.filter((change) => !isSettled(change, before));
  if (settings.dryRun) {
    for (const { result } of needed) result.status = 'not_attempted';
    return;
  }
  const recordOf = ({ person }: Change): ProtectedUser | undefined => before.get(emailKey(person.email));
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
}

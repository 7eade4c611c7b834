import { type Words, words } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { RecordChange, WorkspaceList } from '../actions/record-change.js';
import { USER_ACTIONS, USERS, type UserToActOn } from '../actions/user-actions.js';
import type { Batch, Change, Look, Looking } from '../apply/change.js';
import { addInBatches } from './add-in-batches.js';
import type { UserSyncPlan } from './sync-plan.js';
import { pastLimit } from './unprotect-limit.js';

const SYNC_ACTIONS = ['add', 'protect', 'unprotect'] as const;
type SyncAction = (typeof SYNC_ACTIONS)[number];

/** What the changes of one plan share. */
interface Customer {
  plan: UserSyncPlan;
  list: WorkspaceList<UserToActOn>;
  batch: Batch;
  /** Judged once, by the users as they are before anything is sent. */
  excess?: Promise<Words | undefined>;
}

async function excessOf({ plan, list }: Customer, looking: Looking): Promise<Words | undefined> {
  const users = await list.read(looking);
  const isProtected = (listed: UserToActOn[] = []): boolean => listed.some((user) => user.protectedUser);
  const leaving = plan.unprotect.filter((person) => isProtected(users.get(USERS.idOf(person))));
  return pastLimit(plan.limit, leaving.length, [...users.values()].filter(isProtected).length);
}

/** One person's change. */
export class SyncChange extends RecordChange<UserToActOn> {
  constructor(
    readonly customer: Customer,
    readonly kind: SyncAction,
    person: UserToActOn,
  ) {
    super(USER_ACTIONS[kind], customer.list, person);
  }

  /** Leavers first: they free the seats that joiners may need. */
  get stage(): number {
    return this.kind === 'unprotect' ? 0 : 1;
  }

  get batch(): Batch | undefined {
    return this.kind === 'add' ? this.customer.batch : undefined;
  }

  override get look(): Change['look'] {
    return this.#lookIfStillWanted;
  }

  async #lookIfStillWanted(looking: Looking): Promise<Look> {
    const look = (await super.look?.(looking)) ?? 'unknown';
    if (look === 'holds') return look;
    if (this.does.opposites.includes(this.sentEarlier?.action ?? ''))
      return {
        refused: 'A job has sent the opposite since the plan was made. If you still want it, plan again.',
      };
    if (this.kind !== 'unprotect') return look;
    this.customer.excess ??= excessOf(this.customer, looking);
    const excess = await this.customer.excess;
    return excess ? { refused: words`The plan ${excess}.` } : look;
  }
}

/** `client` is that of the plan's workspace. */
export function changesOf(client: SecurityApiClient, plan: UserSyncPlan): SyncChange[] {
  const needsMoreSeats = plan.warnings.some(({ code }) => code === 'seat_limit');
  const customer = {
    plan,
    list: new WorkspaceList(client, USERS),
    batch: addInBatches(client, needsMoreSeats),
  };
  return SYNC_ACTIONS.flatMap((kind) => plan[kind].map((person) => new SyncChange(customer, kind, person)));
}

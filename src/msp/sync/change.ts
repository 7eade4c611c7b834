import type { NewUser, ProtectedUser } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import type { WriteStatus } from '../job/status.js';

export interface UserSyncResult {
  email: string;
  action: 'add' | 'protect' | 'unprotect';
  /**
   * - `done`: reading back shows the change.
   * - `already_done`: there was nothing to send.
   * - `still_protected`: the service kept the protection, as it does for a member of a protected group.
   * - `failed`: the change was not made.
   * - `unconfirmed`: the change was sent and may yet show: its reply was lost, the list lags, or reading back failed.
   * - `not_attempted`: the run stopped first, or another run is syncing this customer.
   */
  status: WriteStatus | 'still_protected' | 'unconfirmed';
  error?: unknown;
}

/** One person's change, on its way from the plan to the report. */
export interface Change {
  person: NewUser;
  result: UserSyncResult;
  /** What a successful reply said of it. */
  reply?: 'made' | 'declined';
}

export const wantsProtection = ({ result }: Change): boolean => result.action !== 'unprotect';

export const isSettled = (change: Change, users: Map<string, ProtectedUser>): boolean =>
  Boolean(users.get(emailKey(change.person.email))?.protectedUser) === wantsProtection(change);

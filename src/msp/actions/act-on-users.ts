import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { actOnRecords } from './act-on-records.js';
import type { ActionOptions, ActionReport, RecordsToActOn } from './options.js';
import { USER_ACTIONS, type UserActionName, type UserToActOn } from './user-actions.js';

const operation = 'actOnUsers';
const Action = z.enum(['add', 'protect', 'unprotect', 'remove']);

/**
 * Adds, protects, unprotects or removes each user, and reads the list back. To add someone, give
 * `{ workspace, record: { email, name } }`. **A protected user may be billed. Unprotecting closes a user's tickets, and
 * removing cannot be undone.** It rejects only before anything is sent, so **check `ok`**.
 */
export async function actOnUsers(
  client: SecurityApiClient,
  users: RecordsToActOn<UserToActOn>,
  action: UserActionName,
  options: ActionOptions<UserToActOn>,
): Promise<ActionReport<UserToActOn>> {
  const does = USER_ACTIONS[checkInput(operation, Action, action, 'the action')];
  return actOnRecords(operation, client, users, does, options);
}

import type { ProtectedUser, SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';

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

export const countProtected = (users: Map<string, ProtectedUser>): number =>
  [...users.values()].filter((user) => user.protectedUser).length;

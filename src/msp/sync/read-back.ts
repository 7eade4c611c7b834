import { BadRequestError } from '../../errors/classes.js';
import type { ProtectedUser, SecurityApiClient } from '../../index.js';
import { pollUntil } from '../job/poll.js';
import { type Change, isSettled, wantsProtection } from './change.js';
import { usersByEmail } from './users-by-email.js';

const FIRST_WAIT_MS = 250;

/**
 * Sets each status from the list of users, since a lost reply may have worked and a 200 may have changed nothing.
 * The list can lag, so it is read again while it lacks a change that the service said it made.
 */
export async function readBack(
  client: SecurityApiClient,
  sent: Change[],
  { maxListLagMs, signal }: { maxListLagMs: number; signal?: AbortSignal | undefined },
): Promise<void> {
  let open = sent;
  async function showsEveryAcceptedChange(): Promise<boolean> {
    const users = await usersByEmail(client, signal);
    for (const change of open) judge(change, users);
    open = open.filter(({ result }) => result.status === 'unconfirmed');
    return !open.some(({ reply }) => reply === 'made');
  }
  try {
    if (open.length > 0)
      await pollUntil(showsEveryAcceptedChange, {
        timeoutMs: maxListLagMs,
        firstWaitMs: FIRST_WAIT_MS,
        signal,
      });
  } catch (error) {
    for (const { result } of open) result.error ??= error;
  }
}

function judge(change: Change, users: Map<string, ProtectedUser>): void {
  const { result, reply } = change;
  if (isSettled(change, users)) {
    result.status = 'done';
    delete result.error;
    return;
  }
  // How the service declines for a group's member is not documented: it may answer 200 or 400.
  const declined =
    reply === 'declined' || (result.status === 'failed' && result.error instanceof BadRequestError);
  if (declined) result.status = wantsProtection(change) ? 'failed' : 'still_protected';
}

import { TimeoutError } from '../../errors/classes.js';
import { type Message, option, withWords, words } from '../../errors/words.js';
import { clip } from '../../schema/validation.js';
import type { Attempt } from './attempt.js';

/** Why a change does not hold, where nothing was thrown. */
export const reason = (message: Message): Error => withWords(new Error(String(message)), message);

const RETRY = words`Check it, and to send it again, pass ${option('retryUncertain', true)}.`;

export const notShown = (): Error =>
  reason('The service accepted it, but does not show it yet. Check again later.');

export const mustFollow = (key: string): Error =>
  reason(`It must follow ${clip(key, 80)}, which is not done.`);

/** Why an earlier attempt keeps a change from being sent. */
export function heldBack(key: string, { status, startedAt, error }: Attempt): Error {
  const when = new Date(startedAt).toISOString();
  if (status === 'unconfirmed')
    return reason(words`The service accepted it at ${when}, but does not show it. ${RETRY}`);
  if (status !== 'uncertain')
    return reason(
      `It was done at ${when}, and has been changed since. If you want it again, make a new plan or start a new job.`,
    );
  const ending = error ? ` It ended with: ${error}` : '';
  return reason(words`The attempt at "${clip(key, 80)}" of ${when} may have been applied. ${RETRY}${ending}`);
}

export const stillBusy = (operation: string, key: string, waitedMs: number): Error =>
  new TimeoutError(
    `${operation}: another run of this job still has "${clip(key, 80)}" after ${Math.round(waitedMs / 1000)} s. Let it finish, or stop it, and run this again.`,
    { operation },
  );

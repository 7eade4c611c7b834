import { ApiError, InputValidationError } from '../../errors/classes.js';
import type { SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { asText } from '../../schema/validation.js';
import type { RecordChange } from '../actions/record-change.js';
import { sentIf, type UserToActOn } from '../actions/user-actions.js';
import type { Batch, BulkCallOptions, Sent } from '../apply/change.js';

type Joiner = RecordChange<UserToActOn>;

const BATCH_SIZE = 200;
/** Where seats are known to run out, so many refusals in a row show that they have. */
const REFUSALS_AT_SEAT_LIMIT = 10;

/** Only 400 is documented, but services also use the other two for a record that they will not take. */
const refusesTheInput = (error: unknown): boolean =>
  error instanceof InputValidationError ||
  (error instanceof ApiError && [400, 409, 422].includes(error.status ?? 0));

/**
 * Adds one workspace's joiners. The service refuses an entire request and does not say for whom, so a refused one
 * is halved until the bad address stands alone. Once it has refused very many in a row, the rest are not tried.
 */
export function addInBatches(client: SecurityApiClient, needsMoreSeats: boolean): Batch<Joiner> {
  const maxRefusals = needsMoreSeats ? REFUSALS_AT_SEAT_LIMIT : BATCH_SIZE;
  let refusals: Sent[] = [];

  async function addAll(joiners: Joiner[], options: BulkCallOptions): Promise<(Sent | undefined)[]> {
    const people = joiners.map(({ record: { email, name } }) => ({ email, name: name ?? undefined }));
    const { users } = await client.users.add(people, options);
    const replied = new Map(users.map((user) => [emailKey(asText(user?.email)), user?.protectedUser]));
    return people.map(({ email }) => sentIf(true, replied.get(emailKey(email)) ?? true));
  }

  async function inHalves(joiners: Joiner[], options: BulkCallOptions): Promise<(Sent | undefined)[]> {
    const half = joiners.length >> 1;
    return [...(await send(joiners.slice(0, half), options)), ...(await send(joiners.slice(half), options))];
  }

  async function send(joiners: Joiner[], options: BulkCallOptions): Promise<(Sent | undefined)[]> {
    if (refusals.length === maxRefusals) return joiners.map(() => refusals.at(-1));
    const only = joiners.length === 1 ? joiners[0] : undefined;
    // Someone who got a record since the plan was made only needs protecting, which is done alone.
    if (!only && joiners.some(({ listed }) => listed.length > 0)) return inHalves(joiners, options);
    try {
      const sent = only ? [(await only.send(options)) ?? undefined] : await addAll(joiners, options);
      refusals = [];
      return sent;
    } catch (error) {
      if (!refusesTheInput(error)) throw error;
      if (!only) return inHalves(joiners, options);
      refusals.push({ status: 'failed', error });
      return refusals.slice(-1);
    }
  }
  return { size: BATCH_SIZE, send };
}

import type { ProtectedUser, SecurityApiClient } from '../../../index.js';
import type { BulkCallOptions } from '../../../msp/index.js';
import { isAddress } from '../../../names/address.js';
import { type Action, Declined } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import { users } from '../../records/kinds.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const IN_A_GROUP =
  'The service kept the protection. Take the user out of any protected group in the console, and run this again.';
const NO_SEAT = "The service left the user unprotected. Check the customer's user limit, and run this again.";
const NOT_SAID =
  'The service accepted it, but does not say whether the user is protected. Check in the console.';

const setProtection =
  (wanted: boolean) =>
  async (client: SecurityApiClient, { email }: ProtectedUser, options: BulkCallOptions) => {
    const { protectedUser } = await client.users.update({ email, protectedUser: wanted }, options);
    if (protectedUser === wanted) return;
    if (typeof protectedUser !== 'boolean') throw new Declined('unconfirmed', NOT_SAID);
    throw wanted ? new Declined('failed', NO_SEAT) : new Declined('still_protected', IN_A_GROUP);
  };

/** Someone who is listed has an id, and only needs protecting. */
const isListed = ({ id }: ProtectedUser): boolean => id !== '';

async function add(client: SecurityApiClient, user: ProtectedUser, options: BulkCallOptions): Promise<void> {
  if (isListed(user)) return setProtection(true)(client, user, options);
  const added = await client.users.add([{ email: user.email }], options);
  if (added.users[0]?.protectedUser === false) throw new Declined('failed', NO_SEAT);
}

const isProtected = (user: ProtectedUser | undefined): boolean | undefined =>
  user ? (user.protectedUser ?? undefined) : false;

function isUnprotected(user: ProtectedUser | undefined): boolean | undefined {
  const verdict = isProtected(user);
  return verdict === undefined ? undefined : !verdict;
}

const ACTIONS = {
  add: { send: add, holds: isProtected, isRepeatable: isListed, create: (email) => ({ id: '', email }) },
  protect: { send: setProtection(true), holds: isProtected, isRepeatable: () => true },
  unprotect: {
    send: setProtection(false),
    holds: isUnprotected,
    isRepeatable: () => true,
    harm: 'turn off the protection, and close the tickets, of',
  },
  remove: {
    send: (client, { id }, options) => client.users.delete(id, options),
    holds: (user) => !user,
    harm: 'remove',
  },
} satisfies Record<string, Omit<Action<ProtectedUser>, 'kind' | 'id'>>;

export function run(
  session: Session,
  flags: Flags,
  name: keyof typeof ACTIONS,
  emails: string[] = [],
): Promise<void> {
  const wrong = emails.find((email) => !isAddress(email));
  if (wrong !== undefined)
    throw new BadInput(`"${wrong}" is not a complete address. To look for part of one, use --email.`);
  const hasFilter = flags.email !== undefined || flags.unprotected === true;
  if (emails.length === 0 && !flags.from && !hasFilter)
    throw new BadInput('Say which users: give their addresses, --from or a filter.');
  if (name === 'add' && (flags.all || flags.below || hasFilter))
    throw new BadInput(
      'add takes addresses and one --customer, or --from. Leave out --all, --below and the filters.',
    );
  const action = { ...ACTIONS[name], kind: users, id: ['protection', name] } satisfies Action<ProtectedUser>;
  // A complete address in --email names a user too, so it is a failure if nobody has it.
  if (flags.email && isAddress(flags.email) && emails.length === 0 && !flags.from)
    return runAction(session, { ...flags, email: undefined }, action, [flags.email]);
  return runAction(session, flags, action, emails);
}

import type { ProtectedUser, SecurityApiClient } from '../../../index.js';
import type { BulkCallOptions } from '../../../msp/index.js';
import { type Action, Declined } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import { isAddress } from '../../records/address.js';
import { users } from '../../records/kinds.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const IN_A_GROUP =
  'The service kept the protection. Take the user out of any protected group in the console, and run this again.';
const NO_SEAT = "The service left the user unprotected. Check the customer's user limit, and run this again.";

const setProtection =
  (wanted: boolean) =>
  async (client: SecurityApiClient, { email }: ProtectedUser, options: BulkCallOptions) => {
    const { protectedUser } = await client.users.update({ email, protectedUser: wanted }, options);
    if (protectedUser === !wanted)
      throw wanted ? new Declined('failed', NO_SEAT) : new Declined('still_protected', IN_A_GROUP);
  };

const isProtected = (user: ProtectedUser | undefined): boolean => user?.protectedUser === true;

const ACTIONS = {
  add: {
    // Someone who is listed already has an id, and only needs protecting.
    send: (client, user, options) =>
      user.id
        ? setProtection(true)(client, user, options)
        : client.users.add([{ email: user.email }], options),
    holds: isProtected,
    create: (email) => ({ id: '', email }),
  },
  protect: { send: setProtection(true), holds: isProtected, isRepeatable: true },
  unprotect: {
    send: setProtection(false),
    holds: (user) => !user || user.protectedUser === false,
    isRepeatable: true,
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
  // With one address the service can search, which saves reading every user.
  const email = flags.email ?? (emails.length === 1 ? emails[0] : undefined);
  return runAction(
    session,
    { ...flags, email },
    { ...ACTIONS[name], kind: users, id: ['protection', name] },
    emails,
  );
}

import { actOnUsers, listUsers, type UserActionName, type UserToActOn } from '../../../msp/index.js';
import { isAddress } from '../../../names/address.js';
import { emailKey } from '../../../names/email-key.js';
import { clip } from '../../../schema/validation.js';
import type { Action, Kind } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const USERS: Kind<UserToActOn> = {
  name: 'users',
  list: listUsers,
  idField: 'email',
  normalizeId: emailKey,
  show: ({ email, name }) => ({ email, name }),
  labelOf: ({ email }) => email,
};

function completeAddress(text: string, cure = ''): string {
  if (isAddress(text)) return text;
  throw new BadInput(`"${clip(text)}" is not a complete address, so nothing was changed.${cure}`);
}

const ACTIONS: Record<UserActionName, Partial<Action<UserToActOn>>> = {
  add: { create: (email, name) => ({ email: completeAddress(email), name }) },
  protect: {},
  unprotect: { harm: 'turn off the protection, and close the tickets, of' },
  remove: { harm: 'remove', removesAs: 'users remove' },
};

export function run(
  session: Session,
  flags: Flags,
  name: UserActionName,
  emails: string[] = [],
): Promise<void> {
  for (const email of emails)
    completeAddress(email, name === 'add' ? '' : ' To look for part of one, use --email.');
  const hasFilter = flags.email !== undefined || flags.unprotected === true;
  if (emails.length === 0 && !flags.from && !hasFilter)
    throw new BadInput('Say which users: give their addresses, --from or a filter.');
  if (name === 'add' && (flags.all || flags.below || hasFilter))
    throw new BadInput(
      'add takes addresses and one --customer, or --from. Leave out --all, --below and the filters.',
    );
  const action: Action<UserToActOn> = {
    ...ACTIONS[name],
    kind: USERS,
    act: (users, options) => actOnUsers(session.client, users, name, options),
  };
  // A complete address in --email names a user too, so it is a failure if nobody has it.
  if (flags.email && isAddress(flags.email) && emails.length === 0 && !flags.from)
    return runAction(session, { ...flags, email: undefined }, action, [flags.email]);
  return runAction(session, flags, action, emails);
}

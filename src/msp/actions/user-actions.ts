import * as z from 'zod';
import { BadRequestError, NotFoundError } from '../../errors/classes.js';
import type { ProtectedUser } from '../../index.js';
import { isAddress } from '../../names/address.js';
import { emailKey } from '../../names/email-key.js';
import type { Look, Sent } from '../apply/change.js';
import { declined, type RecordAction, type RecordKind } from './record-change.js';

/** Someone who is not listed yet needs only an address. */
export interface UserToActOn extends Partial<ProtectedUser> {
  email: string;
}

export type UserActionName = 'add' | 'protect' | 'unprotect' | 'remove';
type UserAction = RecordAction<UserToActOn>;

export const USERS: RecordKind<UserToActOn> = {
  idField: 'email',
  idOf: ({ email }) => emailKey(email),
  mixedJobs: ['roster'],
  list: (client, options) => client.users.list({}, options),
};

const IN_A_GROUP =
  'The service kept the protection. Take the user out of any protected group in the console, and run this again.';
const NO_SEAT = "The service left the user unprotected. Check the customer's user limit, and run this again.";
const NOT_LISTED_YET = 'The user was just added, and is not listed yet. Run this again later.';
const NOT_SAID =
  'The service accepted it, but does not say whether the user is protected. Check in the console.';

/** What a reply's `protectedUser` says of the change. */
export function sentIf(wanted: boolean, replied: boolean | null | undefined): Sent | undefined {
  if (replied === wanted) return undefined;
  if (typeof replied !== 'boolean') return declined('unconfirmed', NOT_SAID);
  return wanted ? declined('failed', NO_SEAT) : declined('still_protected', IN_A_GROUP);
}

const setProtection =
  (wanted: boolean): UserAction['send'] =>
  async (client, user, listed, options) => {
    // The service may know the address only as it lists it.
    const { email } = listed.find(({ protectedUser }) => protectedUser !== wanted) ?? listed[0] ?? user;
    try {
      return sentIf(
        wanted,
        (await client.users.update({ email, protectedUser: wanted }, options)).protectedUser,
      );
    } catch (error) {
      // How the service declines for a group's member is not documented: it may answer 200 or 400.
      if (!wanted && error instanceof BadRequestError) return { status: 'still_protected', error };
      throw error;
    }
  };

const add: UserAction['send'] = async (client, user, listed, options) => {
  try {
    if (listed.length > 0) return await setProtection(true)(client, user, listed, options);
  } catch (error) {
    // A list that lags still shows someone who has just been removed.
    const isUnknown = error instanceof NotFoundError || error instanceof BadRequestError;
    if (!isUnknown || !listed.every(({ protectedUser }) => protectedUser)) throw error;
  }
  const { users } = await client.users.add([{ email: user.email, name: user.name ?? undefined }], options);
  return sentIf(true, users[0]?.protectedUser ?? true);
};

/** An address that is listed twice is protected while either record is. */
const lookFor =
  (wanted: boolean) =>
  (listed: UserToActOn[]): Look => {
    const states = listed.map(({ protectedUser }) => protectedUser ?? undefined);
    if (!states.includes(true) && states.includes(undefined)) return 'unknown';
    return states.includes(true) === wanted ? 'holds' : 'due';
  };

const protecting = { kind: USERS, opposites: ['users unprotect', 'users remove'], look: lookFor(true) };
const unprotecting = { kind: USERS, opposites: ['users add', 'users protect'] };

export const USER_ACTIONS: Record<UserActionName, UserAction> = {
  add: {
    ...protecting,
    name: 'users add',
    id: z.string().refine(isAddress, 'must be a complete address'),
    isHarmlessTwice: false,
    // Someone who is listed only needs protecting.
    isRepeatable: (listed) => listed.length > 0,
    send: add,
  },
  protect: {
    ...protecting,
    name: 'users protect',
    isHarmlessTwice: true,
    isRepeatable: () => true,
    send: setProtection(true),
  },
  unprotect: {
    ...unprotecting,
    name: 'users unprotect',
    isHarmlessTwice: true,
    isRepeatable: () => true,
    look: lookFor(false),
    send: setProtection(false),
  },
  remove: {
    ...unprotecting,
    name: 'users remove',
    isHarmlessTwice: true,
    // It deletes by id, so a second try cannot reach anyone else.
    isRepeatable: () => true,
    look: (listed) => (listed.length === 0 ? 'holds' : 'due'),
    async send(client, _, listed, options) {
      if (listed.length === 0) return declined('failed', NOT_LISTED_YET);
      for (const { id = '' } of listed) await client.users.delete(id, options);
      return undefined;
    },
  },
};

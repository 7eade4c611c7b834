import * as z from 'zod';
import type { CallOptions, SecurityApiClient } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { lowerCase } from '../../names/spellings.js';
import { checkInput } from '../../schema/check.js';
import { ListAcrossOptions } from '../workspaces/list-across.js';
import { type RecordList, recordList } from './record-list.js';

/** A user, an admin or a device. At run time it also has the fields of the service's record. */
export interface FoundRecord {
  kind: 'user' | 'admin' | 'device';
  /** For a device, its enrollment code. */
  id: string;
  /** For a device, its hostname. */
  name: string | null;
  email: string | null;
}

const LISTS: ((client: SecurityApiClient, options: CallOptions) => AsyncIterable<FoundRecord>)[] = [
  async function* (client, options) {
    for await (const user of client.users.list({}, options))
      yield { ...user, kind: 'user', name: user.name ?? null };
  },
  async function* (client, options) {
    for await (const admin of client.portalUsers.list({}, options)) {
      const name = [admin.firstName, admin.lastName].filter(Boolean).join(' ') || null;
      yield { ...admin, kind: 'admin', name, email: admin.email ?? null };
    }
  },
  async function* (client, options) {
    for await (const device of client.devices.list({}, options))
      yield {
        ...device,
        kind: 'device',
        id: device.enrollmentCode,
        name: device.hostname ?? null,
        email: null,
      };
  },
];

type Fits = (entry: FoundRecord) => boolean;

function fitting(text: string): Fits {
  const [part, address] = [lowerCase(text), emailKey(text)];
  return ({ kind, id, name, email }) =>
    [name, email, kind === 'device' ? id : null].some((field) => field && lowerCase(field).includes(part)) ||
    (email !== null && emailKey(email) === address);
}

/** A list that is refused does not keep the others from being searched. */
async function* hitsIn(
  client: SecurityApiClient,
  options: CallOptions,
  fits: Fits,
): AsyncGenerator<FoundRecord> {
  const errors: unknown[] = [];
  for (const list of LISTS) {
    try {
      for await (const entry of list(client, options)) if (fits(entry)) yield entry;
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}

/**
 * The users, admins and devices whose address, name, hostname or enrollment code holds `text`, in any letter case.
 * It searches the client's workspace and all below it, unless `workspaces` chooses. If one cannot be searched, the
 * loop gives the other hits and then throws.
 */
export function findRecords(
  client: SecurityApiClient,
  text: string,
  options: ListAcrossOptions = {},
): RecordList<FoundRecord> {
  const operation = 'findRecords';
  const fits = fitting(checkInput(operation, z.string().trim().min(1), text, 'the text to find'));
  const settings = checkInput(operation, ListAcrossOptions, options);
  const includeSelf = options.includeSelf ?? !settings.workspaces;
  return recordList(
    client,
    { ...settings, includeSelf },
    { operation, open: (customer, call) => hitsIn(customer, call, fits), filters: () => [] },
  );
}

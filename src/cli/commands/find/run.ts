import type { CallOptions, SecurityApiClient } from '../../../index.js';
import { emailKey } from '../../../names/email-key.js';
import { lowerCase } from '../../../names/spellings.js';
import { BadInput } from '../../errors.js';
import { listIn } from '../../records/list-in.js';
import { ownerOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const COLUMNS = ['kind', 'customer', 'workspaceId', 'name', 'email', 'id'];

// Hits are printed one by one, so the table cannot measure them first.
const WIDTHS = { kind: 6, customer: 24, workspaceId: 12, name: 24, email: 32 };

interface Entry {
  kind: 'user' | 'admin' | 'device';
  id: string;
  name: string | null;
  email: string | null;
}

const LISTS: ((client: SecurityApiClient, options: CallOptions) => AsyncIterable<Entry>)[] = [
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

type Fits = (entry: Entry) => boolean;

function fitting(text: string): Fits {
  const [part, address] = [lowerCase(text), emailKey(text)];
  return ({ kind, id, name, email }) =>
    [name, email, kind === 'device' ? id : null].some((field) => field && lowerCase(field).includes(part)) ||
    (email !== null && emailKey(email) === address);
}

/** A list that is refused does not keep the others from being searched. */
async function* hitsIn(client: SecurityApiClient, options: CallOptions, fits: Fits): AsyncGenerator<Entry> {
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

export async function run(session: Session, flags: Flags, given: string): Promise<void> {
  const { messages, results } = session;
  const text = given.trim();
  if (!text) throw new BadInput('The text to find is empty. Give part of an address, a name or a hostname.');
  const scope = flags.customer || flags.below ? await scopeOf(session, flags) : { includeSelf: true };
  const fits = fitting(text);
  const kinds = new Set<Entry['kind']>();
  for await (const { workspace, record } of listIn(session, scope, (client, options) =>
    hitsIn(client, options, fits),
  )) {
    kinds.add(record.kind);
    await results.write([{ ...record, ...ownerOf(workspace) }], COLUMNS, { widths: WIDTHS });
  }
  await results.write([], COLUMNS);
  if (kinds.size === 0) messages.tell(`Nothing that was searched holds "${text}".`);
  if (kinds.has('admin'))
    messages.tell(
      'The API cannot remove an admin. To take the rights away, visit each of these workspaces in the console.',
    );
}

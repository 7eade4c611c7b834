import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { envFor } from '../support/run-script.js';
import { listening } from '../support/setup.js';
import { command, tempFolder, words } from './support.js';

const OWN = { id: 'msp', type: 'CHANNEL' };
const CUSTOMER = { id: 'acme', type: 'CHILD', parentWorkspaceId: 'msp' };
const page = (items) => ({ items, totalElements: items.length });

/**
 * A service with one customer, which shares none of the mock's guesses. Its records have few fields, its values are
 * in upper case, it ignores paging, and a closed ticket leaves its list. `habits` changes more.
 */
export async function otherService(habits = {}) {
  const { fitsEmail = () => true, staleReads = 0, reply = (body) => body, show = (user) => user } = habits;
  const data = {
    users: [
      { id: 'u1', email: 'Ann@acme.example', protectedUser: true },
      { id: 'u2', email: 'joann@acme.example', protectedUser: true },
    ],
    tickets: [
      { id: 't1', ticketType: 'EMAIL_PHISHING' },
      { id: 't2', ticketType: 'MALWARE' },
    ],
    devices: [{ enrollmentCode: 'd1' }, { enrollmentCode: 'd2' }],
  };
  const writes = [];
  let stale = { data, reads: 0 };

  function read(workspace, kind, id, email) {
    if (kind === 'workspaces' && id) return page(workspace === 'msp' ? [CUSTOMER] : []);
    if (kind === 'workspaces') return workspace === 'msp' ? OWN : CUSTOMER;
    const records = (workspace === 'acme' && (stale.reads-- > 0 ? stale.data : data)[kind]) || [];
    return page(records.filter((record) => !email || fitsEmail(record.email, email)).map(show));
  }

  function write(method, kind, id, body) {
    writes.push(`${method} ${kind} ${id ?? body.email ?? body.users[0].email}`);
    stale = { data: structuredClone(data), reads: staleReads };
    if (kind === 'devices') return { deviceProtectionStatus: 'PROTECTED' };
    if (id) {
      data[kind] = data[kind].filter((record) => record.id !== id);
      return {};
    }
    if (method === 'PUT') {
      const user = data.users.find(({ email }) => email === body.email);
      return show(Object.assign(user, body));
    }
    data.users.push({ id: `u${data.users.length + 1}`, ...body.users[0], protectedUser: true });
    return { users: [show(data.users.at(-1))] };
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const [, , kind, id] = pathname.split('/');
    const body = JSON.parse((await text(request)) || '{}');
    const send = (json) => response.setHeader('Content-Type', 'application/json').end(JSON.stringify(json));
    if (kind === 'token') send({ access_token: 'token', token_type: 'Bearer', expires_in: 86_400 });
    else if (request.method !== 'GET') send(reply(write(request.method, kind, id, body)));
    else send(read(request.headers.workspace, kind, id, searchParams.get('email')));
  });
  const baseUrl = await listening(server);
  const env = envFor({ baseUrl, clientId: 'client', clientSecret: 'not-a-secret', workspace: 'msp' });
  const flags = ['--state-dir', tempFolder(), '--format', 'json'];
  async function json(line) {
    const result = await command([...words(line), ...flags], { env });
    return { ...result, records: JSON.parse(result.stdout) };
  }
  return { data, writes, json };
}

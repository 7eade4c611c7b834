import { REDACTED, redact, SECRET_KEY } from '../../../errors/redact.js';
import { type RawRequest, ReadOnlyError, type SecurityApiClient } from '../../../index.js';
import { isObject } from '../../../schema/validation.js';
import { BadInput } from '../../errors.js';
import { scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { everyPage } from './every-page.js';
import type { Flags, Method } from './flags.js';

export const defaultFormat = 'json';

/** The first slash may be left out, because Git Bash turns `/v1` into a path of its own. */
function pathAndQuery(endpoint: string): Pick<RawRequest, 'path' | 'query'> {
  if (/^([a-z][\w+.-]*:|[/\\]{2})/i.test(endpoint))
    throw new BadInput(
      'The token goes only to your region, so give a path and not a URL, such as v1/tickets/summary.',
    );
  const [, path = '', search] = /^\/?([^?]*)\??(.*)$/s.exec(endpoint) ?? [];
  const parameters = new URLSearchParams(search);
  const query = Object.fromEntries([...parameters.keys()].map((name) => [name, parameters.getAll(name)]));
  return { path: `/${path}`, query };
}

async function readBody({ files }: Session, file: string): Promise<unknown> {
  const text = await files.readText(file);
  if (text.includes(REDACTED))
    throw new BadInput(`${file} holds ${REDACTED} in place of a secret. Put the value back.`);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which may hold a secret.
    throw new BadInput(`${file} is not valid JSON. Look for a stray comma or quote, or a missing end.`);
  }
}

/** `undefined` if the customer is in another of the run's tenants. */
async function clientFor(
  session: Session,
  customer: string | undefined,
): Promise<SecurityApiClient | undefined> {
  if (!customer) return session.client;
  const { workspaces: [workspace, another] = [] } = await scopeOf(session, { customer: [customer] });
  if (another) throw new BadInput('api takes one --customer. Run it once for each.');
  return workspace && session.client.forWorkspace(workspace.id);
}

/** A webhook's URL often has a secret in its path. Any other URL, such as a ticket's link, stays whole. */
function withoutSecrets(reply: unknown, path: string): unknown {
  if (/webhook/i.test(path)) return redact(reply ?? null, []);
  return JSON.parse(JSON.stringify(reply ?? null), (key, value: unknown) =>
    value && SECRET_KEY.test(key) ? REDACTED : value,
  );
}

export async function run(session: Session, flags: Flags, method: Method, endpoint: string): Promise<void> {
  const { results, signal } = session;
  const { path, query = {} } = pathAndQuery(endpoint);
  const needsApply = new BadInput(
    `${method} ${path} can change the tenant, so nothing was sent. To send it, add --apply.`,
  );
  if (method !== 'GET' && !flags.apply) throw needsApply;
  if (method === 'GET' && flags.input)
    throw new BadInput('A GET has no body. Leave out --input, and put any query in the path.');
  if (flags.paginate && (method !== 'GET' || 'page' in query || 'pageSize' in query))
    throw new BadInput('--paginate needs a GET with no page or pageSize in its query. Leave one out.');
  const request = { method, path, query, body: flags.input && (await readBody(session, flags.input)) };
  const client = await clientFor(session, flags.customer);
  if (!client) return;

  const printsAsIs =
    results.format === 'json' && !flags.paginate && !flags.fields && !flags.sort && !session.tenant;
  // So that a failure prints nothing, and not an empty list.
  if (printsAsIs) await results.text('');

  // A write that is on its way may finish after Ctrl-C, so that its outcome is known.
  const options = method === 'GET' ? { signal } : { stopSignal: signal };
  const sending = flags.paginate ? everyPage(client, request, signal) : client.request(request, options);
  const reply = withoutSecrets(
    await sending.catch((error) => Promise.reject(error instanceof ReadOnlyError ? needsApply : error)),
    path,
  );

  if (printsAsIs) return results.text(`${JSON.stringify(reply, null, 2)}\n`);
  const records = [reply].flat().map((value) => (isObject(value) ? value : { value }));
  const columns = [...new Set(records.flatMap(Object.keys))];
  if (columns.length > 0) await results.write(records, columns);
}

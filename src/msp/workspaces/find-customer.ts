import type * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { CustomerIndex } from '../../names/customer-index.js';
import { readById } from '../../names/read-by-id.js';
import { checkInput } from '../../schema/check.js';
import { strictObject, Text } from '../../schema/validation.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { survey } from './survey.js';

const FindCustomerOptions = strictObject({ signal: jobShape.signal });
/** The options of `findCustomer`. */
export interface FindCustomerOptions extends z.input<typeof FindCustomerOptions> {}

/**
 * The one workspace with this id, domain or name, among the client's own and those below it. If none or several fit,
 * it throws an `InputValidationError` that lists the nearest. An id is fastest, since it needs no search. Only an id
 * is found while a channel cannot be searched, since a namesake could be under it.
 *
 * A name is the display name or the company name. Letter case and punctuation do not count, unless punctuation is
 * all that tells two customers apart. Accents and words such as "Ltd" count. A domain may be in Unicode or Punycode,
 * and may start with `www.`, `https://` or `@`.
 */
export async function findCustomer(
  client: SecurityApiClient,
  text: string,
  options: FindCustomerOptions = {},
): Promise<Workspace> {
  const rootId = workspaceOf(client, 'findCustomer');
  checkInput('findCustomer', Text, text, 'text');
  const { signal } = checkInput('findCustomer', FindCustomerOptions, options);
  const byId = await readById(client, text.trim(), signal);
  if (byId) return byId;

  const own = await client.workspaces.get({ signal });
  const { entries, unreadable } = await survey(client, rootId, signal);
  const index = new CustomerIndex((each: Workspace) => each, [own, ...entries.map((each) => each.workspace)]);
  if (unreadable.size > 0 && !index.withId(text)) throw [...unreadable.values()][0];
  return index.find(text);
}

import { SecurityApiClient } from 'workspace-security-sdk';
import { times } from './setup.js';

export { seeded } from '../limit/services.js';

export const user = (id) => ({ id: String(id), email: `user${id}@acme.example` });
export const users = (count) => times(count, user);

/** An honest page of `records`. */
export const pageOf = (records, page, size) => ({
  items: records.slice(page * size, (page + 1) * size),
  totalElements: records.length,
});

export const badRequest = () => Response.json({ title: 'No such page' }, { status: 400 });

/** Sorts by `rankOf`, and leaves ties to chance. */
export const withTiesShuffled = (records, rankOf, random) =>
  records
    .map((record) => ({ record, rank: rankOf(record) + random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ record }) => record);

/** Far more than any test needs, so that a reading that never ends fails its test. */
const MAX_READS = 3000;

/** A client whose lists are all answered, in process, by `serve(page, pageSize, requestNumber)`. */
export function listServedBy(serve) {
  const reads = [];
  const fetch = async (url) => {
    if (reads.length === MAX_READS) return Response.json({ title: 'Too many reads' }, { status: 403 });
    const query = new URL(url).searchParams;
    const [page, size] = [Number(query.get('page')), Number(query.get('pageSize'))];
    const reply = await serve(page, size, reads.push(page));
    return reply instanceof Response ? reply : Response.json(reply);
  };
  return {
    reads,
    client: new SecurityApiClient({
      baseUrl: 'https://list.invalid',
      accessToken: 'a-token',
      workspace: 'acme',
      fetch,
    }),
  };
}

/** What a walk yielded, and the error that ended it, if one did. */
export async function walk(list) {
  const yielded = [];
  try {
    for await (const record of list) yielded.push(record);
    return { yielded };
  } catch (error) {
    return { yielded, error };
  }
}

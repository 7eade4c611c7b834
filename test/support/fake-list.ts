import { SecurityApiClient } from 'workspace-security-sdk';
import { times } from './setup.js';

export const user = (id) => ({ id: String(id), email: `user${id}@acme.example` });
export const users = (count) => times(count, user);

/** An honest page of `records`. */
export const pageOf = (records, page, size) => ({
  items: records.slice(page * size, (page + 1) * size),
  totalElements: records.length,
});

/** A client whose lists are all answered, in process, by `serve(page, pageSize, requestNumber)`. */
export function listServedBy(serve) {
  const reads = [];
  const fetch = async (url) => {
    const query = new URL(url).searchParams;
    const [page, size] = [Number(query.get('page')), Number(query.get('pageSize'))];
    return Response.json(await serve(page, size, reads.push(page)));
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

import * as z from 'zod';
import { PaginationError, type RawRequest, type SecurityApiClient } from '../../../index.js';
import { MAX_PAGE_SIZE, type PageSource, pageOf } from '../../../paging/page.js';
import { LazyList } from '../../../paging/paged-list.js';
import { checkInput } from '../../../schema/check.js';

const AnyPage = pageOf(z.looseObject({}));

/** Reads a list that the client has no method for, with the client's own paging: it is complete, or it throws. */
export function everyPage(
  client: SecurityApiClient,
  request: RawRequest,
  stop: AbortSignal,
): Promise<object[]> {
  const source: PageSource<object> = {
    pageSize: MAX_PAGE_SIZE,
    prefetch: 8,
    signal: stop,
    identity: 'id',
    read: (page, pageSize, signal = stop) =>
      client.request(
        { ...request, query: { ...request.query, page, pageSize }, schema: AnyPage },
        { signal },
      ),
    check: (schema, value, name) => checkInput('api', schema, value, name),
    paginationError: (text) => new PaginationError(text),
  };
  return new LazyList(() => ({ open: () => source, end() {} })).toArray();
}

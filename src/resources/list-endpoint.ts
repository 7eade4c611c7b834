import * as z from 'zod';
import type { Call } from '../call/call.js';
import type { Query } from '../call/path.js';
import { PaginationError } from '../errors/classes.js';
import {
  type Identity,
  type ListParams,
  MAX_PAGE_SIZE,
  type PageReply,
  type PageSource,
  pageOf,
} from '../paging/page.js';
import { LazyList, type PagedList } from '../paging/paged-list.js';
import { withUnknownFields } from '../schema/unknown-fields.js';
import { isObject, isObjectList, type Schema } from '../schema/validation.js';

export interface ListEndpoint<Item> {
  path: string;
  params: Schema<ListParams & Query>;
  page: Schema<PageReply<Item>>;
  identity: Identity;
}

export function listEndpoint<Item>(
  path: string,
  params: Schema<ListParams & Query>,
  item: z.ZodType<Item>,
  identity: Identity<keyof Item & string>,
): ListEndpoint<Item> {
  let compiled: Schema<PageReply<Item>> | undefined;
  // Compiled, a page is checked twice as fast. That waits for the first one, to keep it out of the import.
  const safeParse: Schema<PageReply<Item>>['safeParse'] = (...args) => {
    compiled ??= z.compile(withUnknownFields(pageOf(item)) as z.ZodType<PageReply<Item>>);
    return compiled.safeParse(...args);
  };
  return { path, params, identity, page: { safeParse } };
}

const hasItems = (body: unknown): boolean => isObject(body) && isObjectList(body['items']);

/** The list at an endpoint. Each reading of it starts a call of its own. */
export function pagedList<Item>(
  startCall: () => Call,
  endpoint: ListEndpoint<Item>,
  params: unknown,
): PagedList<Item> {
  return new LazyList(() => {
    const call = startCall();
    return { open: () => pageSource(call, endpoint, params), end: (failure) => call.end(failure) };
  });
}

function pageSource<Item>(call: Call, endpoint: ListEndpoint<Item>, params: unknown): PageSource<Item> {
  const {
    pageSize = MAX_PAGE_SIZE,
    prefetch = 12,
    ...filters
  } = call.check(endpoint.params, params ?? {}, 'params');
  return {
    pageSize,
    prefetch,
    signal: call.options.signal,
    identity: endpoint.identity,
    read: (page, size, signal) =>
      call.send('GET', endpoint.path, {
        query: { ...filters, page, pageSize: size },
        returns: endpoint.page,
        usable: hasItems,
        signal,
      }),
    check: (schema, value, name) => call.check(schema, value, name),
    paginationError: (text) => call.errorInReply(PaginationError, text),
  };
}

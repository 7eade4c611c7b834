import * as z from 'zod';
import type { SecurityApiError } from '../errors/classes.js';
import { strictObject } from '../schema/validation.js';

export const MIN_PAGE_SIZE = 10;
export const MAX_PAGE_SIZE = 500;

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.looseObject({ items: z.array(item), totalElements: z.number() });

/** Some of a list's records, and the size of the whole list as the service gave it. */
export interface PageReply<Item> {
  items: Item[];
  totalElements: number;
}

export interface Page<Item> extends PageReply<Item> {
  /** Whether a later page exists. */
  hasMore: boolean;
}

export const pagingShape = {
  /** Records in a page, 10 to 500. The default is 500. To read on past the first page, a request may ask for up to 100. */
  pageSize: z.optional(z.int().check(z.gte(MIN_PAGE_SIZE), z.lte(MAX_PAGE_SIZE))),
  /**
   * Pages read ahead of the loop once it is past the first, up to 64. The default is 12, and 0 turns it off. Leaving
   * the loop cancels them.
   */
  prefetch: z.optional(z.int().check(z.gte(0), z.lte(64))),
};

export const ListParams = strictObject(pagingShape);
export interface ListParams extends z.input<typeof ListParams> {}

/**
 * What tells records apart: the field that holds an id, or the fields that together describe one record.
 * A record that lacks its id is known by all its content.
 */
export type Identity<Field extends string = string> = Field | readonly Field[];

/** All that paging needs to know about one list operation. */
export interface PageSource<Item> {
  pageSize: number;
  prefetch: number;
  signal: AbortSignal | undefined;
  identity: Identity;
  read(page: number, pageSize: number, signal?: AbortSignal): Promise<PageReply<Item>>;
  check<Value>(schema: z.ZodType<Value>, value: unknown, name: string): Value;
  paginationError(text: string): SecurityApiError;
}

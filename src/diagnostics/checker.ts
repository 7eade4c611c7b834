import * as z from 'zod';
import { AuthenticationError, ResponseValidationError, SecurityApiError } from '../errors/classes.js';
import type { PagedList, SecurityApiClient } from '../index.js';
import { asCount, isObject } from '../schema/validation.js';
import { compare } from './compare.js';
import type { OperationCheck } from './report.js';

export const PAGE_SIZE = 10;

/** Some records of a list, and the client that reaches them. */
interface Sample {
  client: SecurityApiClient;
  items: Record<string, unknown>[];
}

export function itemsOf(body: unknown): Sample['items'] {
  const items = isObject(body) ? body['items'] : body;
  return Array.isArray(items) ? items.filter(isObject) : [];
}

/** Runs checks one at a time, and keeps the latest result of each operation. */
export class Checker {
  readonly results = new Map<string, OperationCheck>();
  /** Once the credentials are refused, or the host is not there, nothing more can be learnt. */
  #hopeless = false;

  /** Checks one call's reply, and gives it back even if it differs. */
  async reply(
    operation: string,
    schema: z.ZodType | undefined,
    call: () => Promise<unknown>,
  ): Promise<unknown> {
    if (this.#hopeless)
      return this.#set(operation, { status: 'skipped', note: 'an earlier failure stopped the check' });
    try {
      const body = await bodyOf(call);
      const note = !schema && { note: 'it answers; its shape is not documented' };
      this.#set(operation, { ...compare(schema ?? z.unknown(), body), ...note });
      return body;
    } catch (error) {
      return this.#fail(operation, error);
    }
  }

  /** The same for a call about the first record of a sample. */
  async record(
    operation: string,
    schema: z.ZodType | undefined,
    { client, items: [item] }: Sample,
    call: (client: SecurityApiClient, id: string) => Promise<unknown>,
  ): Promise<void> {
    const id = item?.['enrollmentCode'] ?? item?.['id'];
    if (typeof id === 'string' && id) await this.reply(operation, schema, () => call(client, id));
    else this.#set(operation, { status: 'skipped', note: 'no record to ask about' });
  }

  /** Checks a list in the first of the clients that has records. */
  async list(
    operation: string,
    item: z.ZodType,
    [client, ...others]: readonly [SecurityApiClient, ...SecurityApiClient[]],
    open: (client: SecurityApiClient) => PagedList<unknown>,
  ): Promise<Sample> {
    // The client adds `hasMore`.
    const schema = z.object({ items: z.array(item), totalElements: z.number(), hasMore: z.any().optional() });
    const page = await this.reply(operation, schema, () => open(client).page(0));
    const items = itemsOf(page);
    const result = this.results.get(operation);
    if (result && (items.length > 0 || result.status === 'differs')) {
      result.paging = await pagingOf(page, open(client)).catch((error) => this.#fail(operation, error));
    } else if (result?.status !== 'failed' && !this.#hopeless) {
      if (others[0]) return this.list(operation, item, [others[0], ...others.slice(1)], open);
      this.skipIfEmpty(operation, items);
    }
    return { client, items };
  }

  /** An empty list that matches has shown nothing about its records. */
  skipIfEmpty(operation: string, items: unknown[]): void {
    if (this.results.get(operation)?.status === 'matches' && items.length === 0)
      this.#set(operation, { status: 'skipped', note: 'the list is empty' });
  }

  // Not the message, which names the workspace and quotes the service.
  #fail(operation: string, error: unknown): undefined {
    if (!(error instanceof SecurityApiError) || error.code === 'configuration') throw error;
    const { code, status } = error;
    this.#hopeless =
      this.results.size === 0 && (error instanceof AuthenticationError || status === undefined);
    const note = status ? `${code}, HTTP ${status}` : code;
    this.#set(operation, code === 'permission_denied' ? { status: 'forbidden' } : { status: 'failed', note });
  }

  #set(operation: string, result: Partial<OperationCheck> & Pick<OperationCheck, 'status'>): void {
    this.results.set(operation, { operation, differences: [], unknownFields: [], ...result });
  }
}

async function pagingOf(first: unknown, list: PagedList<unknown>): Promise<OperationCheck['paging']> {
  const items = itemsOf(first);
  const total = isObject(first) ? asCount(first['totalElements']) : 0;
  if (items.length === 0 || (items.length <= PAGE_SIZE && total <= items.length)) return 'untested';
  const second = itemsOf(await bodyOf(() => list.page(1)));
  if (JSON.stringify(second) === JSON.stringify(items)) return 'page_ignored';
  if (items.length !== PAGE_SIZE) return 'page_size_ignored';
  return second.length > 0 ? 'honoured' : 'page_ignored';
}

/** A mismatched reply of the operation itself is what the check is for. One from the token endpoint is a failure. */
export async function bodyOf(call: () => Promise<unknown>): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ResponseValidationError && error.attempts !== 0) return error.body;
    throw error;
  }
}

import * as z from 'zod';
import { AuthenticationError, ResponseValidationError, SecurityApiError } from '../errors/classes.js';
import type { PagedList, SecurityApiClient } from '../index.js';
import { asCount, isObject } from '../schema/validation.js';
import { compare } from './compare.js';
import type { OperationCheck } from './report.js';

export const PAGE_SIZE = 10;

/** A record's id, and the client that reaches it. */
interface Sample {
  client: SecurityApiClient;
  id: string;
}

export function itemsOf(body: unknown): Record<string, unknown>[] {
  const items = isObject(body) ? body['items'] : body;
  return Array.isArray(items) ? items.filter(isObject) : [];
}

export function sampleOf(client: SecurityApiClient, body: unknown, idField: string): Sample | undefined {
  const id = itemsOf(body)[0]?.[idField];
  return typeof id === 'string' && id ? { client, id } : undefined;
}

/** Runs checks one at a time, and keeps the latest result of each operation. */
export class Checker {
  readonly results = new Map<string, OperationCheck>();
  /** Once the credentials are refused, or the host is not there, nothing more can be learnt. */
  #hopeless = false;

  /** Checks one call's reply, and gives it back even if it differs. */
  async reply(
    operation: string,
    schema: z.core.$ZodType | undefined,
    call: () => Promise<unknown>,
  ): Promise<unknown> {
    if (this.#hopeless) return this.#skip(operation, 'an earlier failure stopped the check');
    try {
      const body = await bodyOf(call);
      const findings = compare(schema ?? z.unknown(), body);
      const status =
        findings.differences.length > 0
          ? 'differs'
          : findings.unknownFields.length > 0
            ? 'unknown_fields'
            : 'matches';
      this.#set(operation, {
        status,
        ...findings,
        ...(!schema && { note: 'it answers; its shape is not documented' }),
      });
      return body;
    } catch (error) {
      this.#fail(operation, error);
      return undefined;
    }
  }

  /** The same for a call that needs a record. */
  async record(
    operation: string,
    schema: z.core.$ZodType | undefined,
    sample: Sample | undefined,
    call: (client: SecurityApiClient, id: string) => Promise<unknown>,
  ): Promise<void> {
    if (sample) await this.reply(operation, schema, () => call(sample.client, sample.id));
    else this.#skip(operation, 'no record to ask about');
  }

  /** Checks a list in the first of `clients` that has records, and gives its first page. */
  async list(
    operation: string,
    item: z.core.$ZodType,
    clients: SecurityApiClient[],
    open: (client: SecurityApiClient) => PagedList<unknown>,
  ): Promise<{ client: SecurityApiClient; page: unknown } | undefined> {
    // The client adds `hasMore`.
    const schema = z.object({ items: z.array(item), totalElements: z.number(), hasMore: z.unknown() });
    for (const client of clients) {
      const page = await this.reply(operation, schema, () => open(client).page(0));
      const result = this.results.get(operation);
      if (result?.status === 'failed' || this.#hopeless) break;
      if (result && (itemsOf(page).length > 0 || result.status === 'differs')) {
        result.paging = await this.#paging(operation, page, open(client));
        return { client, page };
      }
      this.skipIfEmpty(operation, page);
    }
    return undefined;
  }

  /** An empty list that matches has shown nothing about its records. */
  skipIfEmpty(operation: string, body: unknown): void {
    if (this.results.get(operation)?.status === 'matches' && itemsOf(body).length === 0)
      this.#skip(operation, 'the list is empty');
  }

  async #paging(
    operation: string,
    first: unknown,
    list: PagedList<unknown>,
  ): Promise<OperationCheck['paging']> {
    const items = itemsOf(first);
    const total = isObject(first) ? asCount(first['totalElements']) : 0;
    if (items.length === 0 || Math.max(total, items.length) <= Math.min(items.length, PAGE_SIZE))
      return 'untested';
    try {
      const second = itemsOf(await bodyOf(() => list.page(1)));
      if (JSON.stringify(second) === JSON.stringify(items)) return 'page_ignored';
      if (items.length !== PAGE_SIZE) return 'page_size_ignored';
      return second.length > 0 ? 'honoured' : 'page_ignored';
    } catch (error) {
      this.#fail(operation, error);
      return undefined;
    }
  }

  // Not the message, which names the workspace and quotes the service.
  #fail(operation: string, error: unknown): void {
    if (!(error instanceof SecurityApiError) || error.code === 'configuration') throw error;
    const { code, status } = error;
    this.#hopeless =
      this.results.size === 0 && (error instanceof AuthenticationError || status === undefined);
    const forbidden = code === 'permission_denied';
    this.#set(
      operation,
      forbidden
        ? { status: 'forbidden' }
        : { status: 'failed', note: status ? `${code}, HTTP ${status}` : code },
    );
  }

  #skip(operation: string, note: string): undefined {
    this.#set(operation, { status: 'skipped', note });
    return undefined;
  }

  #set(operation: string, result: Partial<OperationCheck> & Pick<OperationCheck, 'status'>): void {
    this.results.set(operation, { operation, differences: [], unknownFields: [], ...result });
  }
}

/** A mismatched reply of the operation itself is what the check is for. One from the token endpoint is a failure. */
async function bodyOf(call: () => Promise<unknown>): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof ResponseValidationError && error.attempts !== 0) return error.body;
    throw error;
  }
}

import * as z from 'zod';
import { validate } from '../schema/validation.js';
import type { Deliveries } from './deliveries.js';
import { finder } from './finder.js';
import type { ResolvedOptions } from './options.js';
import type { Random } from './random.js';
import type { MockWorkspace } from './state.js';
import type { Tree } from './tree.js';
import type { UsageHistory } from './usage-history.js';

/** An answer outside 2xx, sent as problem+json. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly errors: string[],
    readonly headers: Record<string, string> = {},
  ) {
    super(errors.join('; '));
  }
}

export function refuse(status: number, reason: string): never {
  throw new Refusal(status, [reason]);
}

/** Everything that outlives a request. */
export interface World {
  options: ResolvedOptions;
  tree: Tree;
  random: Random;
  history: UsageHistory;
  deliveries: Deliveries;
}

export interface RouteContext extends World {
  workspace: MockWorkspace;
  now: number;
  /** The path's one parameter, if it has one. */
  id: string;
  query: URLSearchParams;
  body: unknown;
  /** Puts a change in the audit log, and so in usage. */
  audit(subType: string, subject: string): void;
  /** Sends an event to the webhooks that want it. */
  announce(type: string, data: object, workspace?: MockWorkspace): void;
}

export interface Route {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  status: number;
  /** Returns the reply's body. It does not wait, so each request acts on the state alone. */
  answer(context: RouteContext): unknown;
}

export const route = (
  method: Route['method'],
  path: string,
  answer: Route['answer'],
  status = 200,
): Route => ({
  method,
  path,
  answer,
  status,
});

export function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = validate(schema, value);
  if (!result.issues) return result.data;
  throw new Refusal(
    400,
    result.issues.map(({ path, message }) => `${path.join('.') || 'body'} ${message}`),
  );
}

export const Required = z.string().check(z.minLength(1));
export const Address = z.string().check(z.regex(/^[^@\s]+@[^@\s]+$/, 'must be an email address'));
export const invitation = {
  invitedByAdminName: z.optional(z.string().check(z.minLength(2))),
  invitedByAdminEmail: z.optional(Address),
};

export function wholeNumber(query: URLSearchParams, name: string, fallback?: number): number {
  const text = query.get(name);
  if (text === null) return fallback ?? refuse(400, `${name} is required`);
  return /^\d+$/.test(text) ? Number(text) : refuse(400, `${name} must be a whole number, 0 or more`);
}

export function paged<Item>(
  query: URLSearchParams,
  all: readonly Item[],
  show: (item: Item, position: number) => unknown,
): object {
  const pageSize = wholeNumber(query, 'pageSize', 20);
  if (pageSize < 10 || pageSize > 500) refuse(400, 'pageSize must be from 10 to 500');
  const start = wholeNumber(query, 'page', 0) * pageSize;
  const items = all.slice(start, start + pageSize).map((item, index) => show(item, start + index));
  return { items, totalElements: all.length };
}

/** Keeps the records that contain each given query parameter in the field of the same name, ignoring case. */
export function filtered<Item>(
  query: URLSearchParams,
  all: Item[],
  ...fields: (keyof Item & string)[]
): Item[] {
  return fields.reduce((kept, field) => {
    const wanted = query.get(field)?.toLowerCase();
    return wanted
      ? kept.filter((item) =>
          String(item[field] ?? '')
            .toLowerCase()
            .includes(wanted),
        )
      : kept;
  }, all);
}

const findById = finder<{ id: string }>(({ id }) => id);

export const byId = <Item extends { id: string }>(all: Item[], id: string): Item =>
  findById(all, id) ?? refuse(404, 'No record has this id in this workspace');

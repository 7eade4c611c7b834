import * as z from 'zod';
import { validate } from '../schema/validation.js';
import type { Deliveries } from './deliveries.js';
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

type Query = Record<string, string | undefined>;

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
  query: Query;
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

export function route(method: Route['method'], path: string, answer: Route['answer'], status = 200): Route {
  return { method, path, answer, status };
}

export function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = validate(schema, value);
  if (!result.issues) return result.data;
  throw new Refusal(
    400,
    result.issues.map(({ path, message }) => `${path.join('.') || 'body'} ${message}`),
  );
}

export const Required = z.string().min(1);
export const Address = z.string().regex(/^[^@\s]+@[^@\s]+$/, 'must be an email address');
export const invitation = {
  invitedByAdminName: z.string().min(2).optional(),
  invitedByAdminEmail: Address.optional(),
};

export function wholeNumber(query: Query, name: string, fallback?: number): number {
  const text = query[name];
  if (text === undefined) return fallback ?? refuse(400, `${name} is required`);
  return /^\d+$/.test(text) ? Number(text) : refuse(400, `${name} must be a whole number, 0 or more`);
}

export function paged<Item>(query: Query, all: readonly Item[], show: (item: Item) => unknown): object {
  const pageSize = wholeNumber(query, 'pageSize', 20);
  if (pageSize < 10 || pageSize > 500) refuse(400, 'pageSize must be from 10 to 500');
  const start = wholeNumber(query, 'page', 0) * pageSize;
  return { items: all.slice(start, start + pageSize).map(show), totalElements: all.length };
}

/** Whether a field passes the filter on it, if there is one. */
export const contains = (field: string | undefined, filter = ''): boolean =>
  (field ?? '').toLowerCase().includes(filter.toLowerCase());

export const sameAddress = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export const byId = <Item extends { id: string }>(all: Item[], id: string): Item =>
  all.find((item) => item.id === id) ?? refuse(404, 'No record has this id in this workspace');

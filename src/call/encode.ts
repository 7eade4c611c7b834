// A request's parts as text. What cannot be written is refused in the name of its call.
import type { Issue } from '../errors/classes.js';
import type { Schema } from '../schema/validation.js';
import { fillPath, type PathTemplate, type Query, queryString, Segment } from './path.js';

interface Checker {
  check<Value>(schema: Schema<Value>, value: unknown, name: string): Value;
  invalid(issues: Issue[]): Error;
}

export const encodePath = (path: string | PathTemplate, call: Checker): string =>
  fillPath(path, (id) => call.check(Segment, id, 'id'));

export function encodeQuery(own: Query | undefined, extra: Query | undefined, call: Checker): string {
  const taken = Object.keys(extra ?? {}).find(
    (name) => own?.[name] !== undefined && extra?.[name] !== undefined,
  );
  if (taken === undefined) return queryString(own ?? {}, extra ?? {});
  throw call.invalid([
    { path: ['query', taken], message: "is set by this method; use the method's own parameters" },
  ]);
}

export function encodeBody(body: unknown, call: Checker): string | undefined {
  try {
    return JSON.stringify(body);
  } catch {
    throw call.invalid([{ path: ['body'], message: 'must be JSON, with no cycle and no BigInt' }]);
  }
}

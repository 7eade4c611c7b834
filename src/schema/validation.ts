import * as z from 'zod';
import type { Issue } from '../errors/classes.js';
import { joinWords, type Message, optionName, type Words, words } from '../errors/words.js';

/** What the SDK needs of a schema. Any zod 3 or zod 4 schema fits. */
export type Schema<Output> = {
  safeParse(
    value: unknown,
  ):
    | { success: true; data: Output }
    | { success: false; error: { issues: readonly { path: readonly PropertyKey[]; message: string }[] } };
};

export type Checked<Output> = { data: Output; issues?: undefined } | { issues: Issue[] };

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const hasMethods = (value: unknown, ...names: string[]): boolean =>
  isObject(value) && names.every((name) => typeof value[name] === 'function');

export function typeName(value: unknown): string {
  if (value === null || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  return Array.isArray(value) ? 'array' : typeof value;
}

/** One line of bounded length, whatever the text holds. */
export function clip(text: string, length = 200): string {
  const line = text
    .slice(0, length * 8)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length)}…` : line;
}

const UNAWAITED = 'is a Promise: await it first';

// Given per parse, because zod's own configuration is global. It never quotes a value, which may be a secret.
function explain(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'is required';
      if (issue.input instanceof Promise) return UNAWAITED;
      if (issue.expected === 'int') return 'must be a whole number';
      return `must be of type ${issue.expected}, not ${typeName(issue.input)}`;
    case 'too_small':
      if (issue.origin !== 'string' && issue.origin !== 'array') return `must be at least ${issue.minimum}`;
      if (issue.minimum === 1) return 'must not be empty';
      return `must have at least ${issue.minimum} ${issue.origin === 'string' ? 'characters' : 'items'}`;
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      return `has the unknown key ${clip(issue.keys.join(', '), 60)} (known keys: ${known.join(', ') || 'none'})`;
    }
    default:
      return Array.isArray(issue.options) ? `must be one of ${issue.options.join(', ')}` : 'is not valid';
  }
}

export function validate<Output>(schema: Schema<Output>, value: unknown): Checked<Output> {
  // A promise would pass for an empty object, and an empty overwrite resets everything.
  if (value instanceof Promise) return { issues: [{ path: [], message: UNAWAITED }] };
  const message = 'has too many wrong items, or is nested too deeply, to be checked';
  return (
    parse(schema, value) ?? { issues: parse(schema, shortenLists(value))?.issues ?? [{ path: [], message }] }
  );
}

/** A list, or an object's lists, cut to a length whose issues zod can hold. */
export function shortenLists(value: unknown): unknown {
  const shorten = (list: unknown): unknown => (Array.isArray(list) ? list.slice(0, 2000) : list);
  if (!isObject(value)) return shorten(value);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shorten(field)]));
}

/** Gives nothing if zod overflows the stack, as it does at about 120,000 issues. */
function parse<Output>(schema: Schema<Output>, value: unknown): Checked<Output> | undefined {
  try {
    const result = (schema as z.ZodType<Output>).safeParse(value, { error: explain });
    if (result.success) return result;
    return {
      issues: result.error.issues.map(({ path, message }) => ({ path: path as Issue['path'], message })),
    };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** What messages call the options of a function. An issue's path then starts with an option's name. */
export const OPTIONS = 'the options object';

/** An `Issue` whose message may name options. */
export interface Complaint {
  path: Issue['path'];
  message: Message;
}

/** The first few issues as a sentence. `whole` names the value itself, for an issue with an empty path. */
export function issueWords(issues: readonly Complaint[], whole: string): Words {
  const shown = issues.slice(0, 3).map(({ path, message }) => {
    const place = clip(path.join('.'), 80);
    const subject = place && whole === OPTIONS ? optionName(place) : place || whole;
    return words`${subject} ${typeof message === 'string' ? clip(message, 900) : message}`;
  });
  return words`${joinWords(shown, '; ')}${issues.length > 3 ? `; and ${issues.length - 3} more` : ''}.`;
}

export const describeIssues = (issues: readonly Complaint[], whole: string): string =>
  String(issueWords(issues, whole));

/** A check across fields. `broken` returns the issue, or nothing if the value is fine. */
export function rule<Value>(broken: (value: Value) => Issue | undefined): z.core.$ZodCheck<Value> {
  return z.check<Value>((payload) => {
    const issue = broken(payload.value);
    if (issue) payload.issues.push({ code: 'custom', input: undefined, ...issue, path: [...issue.path] });
  });
}

/** An object of input. zod's own signature remaps the shape, which drops its doc comments from the declarations. */
export const strictObject = z.strictObject as <Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  params?: z.core.$ZodObjectParams,
) => z.ZodObject<Shape, z.core.$strict>;

export const Count = z.int().gte(0);

export const Text = z.string().min(1);

/** `Headers` trims spaces in silence, and its own refusals quote the value. */
export const HeaderValue = z
  .string()
  .regex(
    /^[!-~](?:[ -~]*[!-~])?$/,
    'must be printable ASCII: not empty, no line break, no space at either end',
  );

export const Signal = z.custom<AbortSignal>(
  (value) => hasMethods(value, 'addEventListener', 'throwIfAborted'),
  'must be an AbortSignal',
);

export const callback = <Callback>() =>
  z.custom<Callback>((value) => typeof value === 'function', 'must be a function');

// For unchecked data, as under `responseValidation: 'warn'`, where `String()` and `Number()` can throw.
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asCount = (value: unknown): number =>
  typeof value === 'number' ? value : Number(asText(value)) || 0;
export const isObjectList = (value: unknown): boolean => Array.isArray(value) && value.every(isObject);

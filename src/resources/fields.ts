import * as z from 'zod';
import { QueryText } from '../call/call-options.js';
import type { Issue } from '../errors/classes.js';

/** An object in a reply. See `withUnknownFields`. Typed as `strictObject` is, for the same reason. */
export const reply = z.object as <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.ZodObject<Shape>;

// Fields of replies. Each may be absent or null.
export const maybe = z.nullish;
export const text = maybe(z.string());
export const number = maybe(z.number());
export const flag = maybe(z.boolean());
export const texts = maybe(z.array(z.string()));
/** A value whose shape the service does not document. */
export const undocumented = z.unknown().optional();

/** The known values, for an editor's suggestions, or any that the service adds. */
export type OpenEnum<Known extends string> = Known | (string & {});

export const openEnum = <Known extends string>(_known: z.ZodType<Known>) =>
  z.string() as z.ZodType<OpenEnum<Known>, OpenEnum<Known>>;

/** An open enum that the service also spells in UPPER_SNAKE. The caller sees camelCase only. */
export const camelCaseEnum = <Known extends string>(known: z.ZodType<Known>) =>
  openEnum(known).overwrite(toCamelCase);

function toCamelCase(name: string): string {
  return /[a-z]/.test(name)
    ? name
    : name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

// Fields of input.

// Loose on purpose: which addresses are acceptable is the service's decision.
export const Email = z.string().regex(/^[^\s@]+@[^\s@]+$/, 'must be an email address');

/** The service takes an empty filter for none, and would list everyone. */
export const Filter = QueryText.regex(/\S/, 'must not be empty');

/** The compiler lets a spread bring extra keys, which the call would refuse. This makes it refuse them first. */
export interface NotARecord {
  /** Pass the fields to write, and not a record that was read. */
  id?: never;
}

/** A field of an overwrite. It must be given, if only as `null`, because the service resets what is left out. */
export const stated = <Field extends z.ZodType>(field: Field, cure: string) =>
  field.nullish().nonoptional(`is required, since leaving it out would reset it: ${cure}`);

/** A list that may be `readonly`. */
export const listOf = <Item extends z.ZodType>(item: Item, params?: z.core.$ZodArrayParams) =>
  z.array(item, params) as z.ZodType<z.output<Item>[], readonly z.input<Item>[]>;

export const inviterShape = {
  /** The sender's name in the invitation email. */
  invitedByAdminName: z.string().min(2).optional(),
  /** The sender's address in the invitation email. */
  invitedByAdminEmail: Email.optional(),
};

export function firstRepeat(values: readonly string[]): Issue | undefined {
  const indexes = new Map<string, number>();
  for (const [index, value] of values.entries()) {
    if (indexes.has(value))
      return { path: [index], message: `repeats item ${indexes.get(value)}; each must be unique` };
    indexes.set(value, index);
  }
  return undefined;
}

/** An update takes the `null` that a read gave. Over a value, it would mean an erasure that the update does not make. */
export function nullOverValue(changes: object, current: object, cure: string): Issue | undefined {
  const name = Object.keys(withoutBlanks(current)).find((key) => Reflect.get(changes, key) === null);
  return name
    ? { path: [name], message: `is null, but has a value: leave it out to keep that, or ${cure}` }
    : undefined;
}

/** Lets a spread skip keys that were given as `undefined`, or read as `null`. */
export const withoutBlanks = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null)) as {
    [Key in keyof Fields]?: NonNullable<Fields[Key]>;
  };

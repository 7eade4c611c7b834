import * as z from 'zod';
import type { Schema } from './validation.js';

const copies = new WeakMap<object, z.ZodType>();

/**
 * A copy of a record's schema that keeps unknown fields at every depth, which the client decodes with. The exported
 * schemas strip them, so that `pick` and `omit` do what they say.
 */
export function withUnknownFields<Output>(schema: Schema<Output>): Schema<Output> {
  if (!(schema instanceof z.ZodType)) return schema;
  if (!copies.has(schema)) copies.set(schema, rebuildObjects(schema, z.looseObject));
  return copies.get(schema) as z.ZodType<Output>;
}

/** A copy of a schema in which `object` makes each object, at every depth. */
export function rebuildObjects(
  schema: z.core.$ZodType,
  object: (shape: z.ZodRawShape) => z.ZodType,
): z.ZodType {
  const copy = (inner: z.core.$ZodType): z.ZodType => rebuildObjects(inner, object);
  if (schema instanceof z.ZodOptional) return copy(schema.unwrap()).optional();
  if (schema instanceof z.ZodNullable) return copy(schema.unwrap()).nullable();
  if (schema instanceof z.ZodArray) return copy(schema.element).array();
  if (!(schema instanceof z.ZodObject)) return schema as z.ZodType;
  return object(Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, copy(field)])));
}

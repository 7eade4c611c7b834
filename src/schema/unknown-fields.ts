import * as z from 'zod';
import type { Schema } from './validation.js';

const copies = new WeakMap<object, z.ZodType>();

/**
 * A copy of a record's schema that keeps unknown fields at every depth, which the client decodes with. The exported
 * schemas strip them, so that `pick` and `omit` do what they say.
 */
export function withUnknownFields<Output>(schema: Schema<Output>): Schema<Output> {
  if (!(schema instanceof z.ZodType)) return schema;
  if (!copies.has(schema)) copies.set(schema, loosen(schema));
  return copies.get(schema) as z.ZodType<Output>;
}

function loosen(schema: z.core.$ZodType): z.ZodType {
  if (schema instanceof z.ZodOptional) return loosen(schema.unwrap()).optional();
  if (schema instanceof z.ZodNullable) return loosen(schema.unwrap()).nullable();
  if (schema instanceof z.ZodArray) return loosen(schema.element).array();
  if (!(schema instanceof z.ZodObject)) return schema as z.ZodType;
  return z.looseObject(
    Object.fromEntries(Object.entries(schema.shape).map(([key, field]) => [key, loosen(field)])),
  );
}

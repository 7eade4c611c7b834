import type * as z from 'zod';
import { isObject, typeName } from '../schema/validation.js';
import type { OperationCheck } from './report.js';

type Schema = z.core.$ZodType;
type Definition =
  | z.core.$ZodOptionalDef
  | z.core.$ZodNullableDef
  | z.core.$ZodDefaultDef
  | z.core.$ZodPipeDef
  | z.core.$ZodArrayDef
  | z.core.$ZodRecordDef
  | z.core.$ZodObjectDef
  | { type: 'unknown' | 'string' | 'number' | 'boolean' };
export type Findings = Pick<OperationCheck, 'differences' | 'unknownFields'>;

// The service names fields in camelCase. Any other key, such as an address or an id, may be data.
const FIELD_NAME = /^_?[a-z][a-zA-Z]{0,39}\d{0,3}$/;

const definitionOf = (schema: Schema) => (schema as z.ZodType).def as Definition;

/** Sets a reply beside its schema. It reports paths and types, and never a value. */
export function compare(schema: Schema, body: unknown): Findings {
  const differences = new Map<string, OperationCheck['differences'][number]>();
  const unknownFields = new Set<string>();

  function visit(current: Schema, value: unknown, field: string): void {
    const def = definitionOf(current);
    const inside = (key: string): string => (field ? `${field}.${key}` : key);
    if (
      def.type === 'unknown' ||
      ((def.type === 'optional' || def.type === 'default') && value === undefined) ||
      (def.type === 'nullable' && value === null)
    )
      return;
    if (def.type === 'optional' || def.type === 'default' || def.type === 'nullable')
      visit(def.innerType, value, field);
    // A pipe reshapes a value before its check.
    else if (def.type === 'pipe') visit(def.out, (def.in as z.ZodType).parse(value), field);
    else if (def.type === 'array' && Array.isArray(value)) {
      for (const item of value) visit(def.element, item, `${field}[]`);
    } else if (def.type === 'record' && isObject(value)) {
      for (const item of Object.values(value)) visit(def.valueType, item, inside('*'));
    } else if (def.type === 'object' && isObject(value)) {
      for (const [key, fieldSchema] of Object.entries(def.shape)) visit(fieldSchema, value[key], inside(key));
      for (const key of Object.keys(value)) {
        if (!Object.hasOwn(def.shape, key))
          unknownFields.add(inside(FIELD_NAME.test(key) && !/^[a-f\d]{12,}$/.test(key) ? key : '*'));
      }
    } else if (!(current as z.ZodType).safeParse(value).success) {
      const found = value === undefined ? 'nothing' : typeName(value);
      differences.set(`${field} ${found}`, {
        field: field || '(body)',
        expected: def.type === 'record' ? 'object' : def.type,
        found,
      });
    }
  }

  visit(schema, body, '');
  return { differences: [...differences.values()], unknownFields: [...unknownFields].sort() };
}

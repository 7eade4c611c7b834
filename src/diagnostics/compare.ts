import * as z from 'zod';
import { rebuildObjects } from '../schema/unknown-fields.js';
import { shortenLists, typeName } from '../schema/validation.js';
import type { Difference, OperationCheck } from './report.js';

// The service names fields in camelCase. Any other key, such as an address or an id, may be data.
const FIELD_NAME = /^(?![a-f\d]{12,}$)_?[a-z][a-zA-Z]{0,39}\d{0,3}$/;

const stepOf = (key: PropertyKey): string =>
  typeof key === 'number' ? '[]' : `.${FIELD_NAME.test(String(key)) ? String(key) : '*'}`;

const fieldAt = (path: PropertyKey[]): string => path.map(stepOf).join('').replace(/^\./, '') || '(body)';

/** Sets a reply beside its schema. It reports paths and types, and never a value. */
export function compare(schema: z.ZodType, body: unknown): Omit<OperationCheck, 'operation'> {
  const strict = rebuildObjects(schema, z.strictObject);
  const { error } = strict.safeParse(shortenLists(body), { reportInput: true });
  const differences = new Map<string, Difference>();
  const unknownFields = new Set<string>();
  for (const issue of error?.issues ?? []) {
    if (issue.code === 'unrecognized_keys')
      for (const key of issue.keys) unknownFields.add(fieldAt([...issue.path, key]));
    else {
      const field = fieldAt(issue.path);
      const expected = 'expected' in issue ? issue.expected.replace('record', 'object') : 'another value';
      const found = issue.input === undefined ? 'nothing' : typeName(issue.input);
      differences.set(`${field} ${found}`, { field, expected, found });
    }
  }
  const status = differences.size > 0 ? 'differs' : unknownFields.size > 0 ? 'unknown_fields' : 'matches';
  return { status, differences: [...differences.values()], unknownFields: [...unknownFields].sort() };
}

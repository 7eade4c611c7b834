import { invalidInput } from '../../schema/check.js';
import { type Schema, validate } from '../../schema/validation.js';

/** Checks a list argument, and stops at the first bad item. */
export function checkEach(
  operation: string,
  name: string,
  schema: Schema<unknown>,
  list: unknown,
  example = "a report's rows",
): void {
  if (!Array.isArray(list))
    throw invalidInput(operation, [{ path: [], message: `must be an array, such as ${example}` }], name);
  for (const [index, item] of list.entries()) {
    const { issues } = validate(schema, item);
    if (issues)
      throw invalidInput(
        operation,
        issues.map(({ path, message }) => ({ path: [name, index, ...path], message })),
      );
  }
}

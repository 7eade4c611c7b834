import { ConfigurationError, InputValidationError, type Issue } from '../errors/classes.js';
import { describeIssues, type Schema, validate } from './validation.js';

/** Returns a setting that passes `schema`, or throws a `ConfigurationError` from `owner` that names the field. */
export function checkSetting<Value>(
  owner: string,
  schema: Schema<Value>,
  value: unknown,
  name = 'the options object',
): Value {
  const result = validate(schema, value);
  if (result.issues) throw new ConfigurationError(`${owner}: ${describeIssues(result.issues, name)}`);
  return result.data;
}

/** The same for a function's argument, with `InputValidationError`. */
export function checkInput<Value>(
  operation: string,
  schema: Schema<Value>,
  value: unknown,
  name = 'the options object',
): Value {
  const result = validate(schema, value);
  if (result.issues) throw invalidInput(operation, result.issues, name);
  return result.data;
}

export function invalidInput(operation: string, issues: Issue[], name = 'the input'): InputValidationError {
  return new InputValidationError(`${operation}: ${describeIssues(issues, name)}`, { operation, issues });
}

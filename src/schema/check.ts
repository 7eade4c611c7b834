import { ConfigurationError, InputValidationError } from '../errors/classes.js';
import { type Message, words } from '../errors/words.js';
import { type Complaint, issueWords, OPTIONS, type Schema, validate } from './validation.js';

/** Returns a setting that passes `schema`, or throws a `ConfigurationError` from `owner` that names the field. */
export function checkSetting<Value>(
  owner: string,
  schema: Schema<Value>,
  value: unknown,
  name = OPTIONS,
): Value {
  const result = validate(schema, value);
  if (result.issues)
    throw new ConfigurationError(words`${owner}: ${issueWords(result.issues, name)}`, { operation: owner });
  return result.data;
}

/** The same for a function's argument, with `InputValidationError`. */
export function checkInput<Value>(
  operation: string,
  schema: Schema<Value>,
  value: unknown,
  name = OPTIONS,
): Value {
  const result = validate(schema, value);
  if (result.issues) throw invalidInput(operation, result.issues, name);
  return result.data;
}

export function invalidInput(
  operation: string,
  complaints: Complaint[],
  name = 'the input',
): InputValidationError {
  const issues = complaints.map(({ path, message }) => ({ path, message: String(message) }));
  return new InputValidationError(words`${operation}: ${issueWords(complaints, name)}`, {
    operation,
    issues,
  });
}

/** An error whose sentence starts with the option's name. */
export const invalidOption = (operation: string, option: string, message: Message): InputValidationError =>
  invalidInput(operation, [{ path: [option], message }], OPTIONS);

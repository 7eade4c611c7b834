import { type NamedOption, words, wordsOf } from '../errors/words.js';
import { ConfigurationError, InputValidationError, SecurityApiError } from '../index.js';
import { VARIABLES } from '../platform/variables.js';

/** A wrong call, or a file that cannot be used. */
export class BadInput extends Error {}

export const isBadInput = (error: unknown): boolean =>
  error instanceof BadInput || error instanceof InputValidationError || error instanceof ConfigurationError;

export const flagFor = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** What the command calls an option of the library, where that is not the flag of the same name. */
const OTHER_NAMES: Record<string, string> = {
  ...VARIABLES,
  columns: '--column',
  countStatuses: '--count-status',
  skipStatuses: '--skip-status',
  skipCustomers: '--skip-customer',
  desired: '--baseline',
  products: '--product',
  removeLicense: 'devices unlicense',
};

function inCommand({ option, value }: NamedOption): string {
  const name = OTHER_NAMES[option] ?? flagFor(option);
  if (value === undefined || value === true) return name;
  if (typeof value !== 'object') return `${name} ${value}`;
  return Object.entries(value)
    .map(([key, text]) => `${name} "${key}=${text}"`)
    .join(' ');
}

/** The message of an error or a result, in the command's terms. */
export function explain(error: unknown): string {
  const spelt = words`${wordsOf(error)}`.spell(inCommand);
  // A job's function means nothing on the command line, but a request such as users.add says what failed.
  const job = error instanceof SecurityApiError && !error.operation?.includes('.') && `${error.operation}: `;
  return job && spelt.startsWith(job) ? spelt.slice(job.length) : spelt;
}

/** Runs `work`, and names `file` in any complaint about its content. */
export async function withFileName<Value>(file: string, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputValidationError ? new BadInput(`${file}: ${explain(error)}`) : error;
  }
}

import { type NamedOption, words, wordsOf } from '../errors/words.js';
import { ConfigurationError, InputValidationError, SecurityApiError } from '../index.js';
import { VARIABLES } from '../platform/variables.js';

/** A wrong call, or a file that cannot be used. */
export class BadInput extends Error {}

export const isBadInput = (error: unknown): boolean =>
  error instanceof BadInput || error instanceof InputValidationError || error instanceof ConfigurationError;

/** The library's options that a flag sets. The flag has the same name, in lower case with dashes. */
const OPTION =
  'emailColumn|statusColumn|headerLine|skipInvalid|maxUnprotectPercent|alwaysAllowUnprotect|retryUncertain|decimalMark|timeZone';

export const flagFor = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The library speaks to programmers, of functions and options. These make it speak of flags. */
const REWORDINGS: [RegExp, (match: string, ...groups: string[]) => string][] = [
  [
    /^(?:(?:parse|plan|apply|format)[A-Z]\w+|usageReport|runBulk|exportNew|fileStore|SecurityApiClient): /,
    () => '',
  ],
  [
    /Check clientId, clientSecret and region; some tenants need the audience option/,
    () => 'Check SECURITY_API_CLIENT_ID, _CLIENT_SECRET and _REGION; some tenants need SECURITY_API_AUDIENCE',
  ],
  [
    /Raise maxDevicesLimit, or free a licence with removeLicense/,
    () => "Raise the customer's device limit, or free a licence with devices unlicense",
  ],
  [/fromEnv\(\) reads/, () => 'The command reads'],
  [/^users is empty\. .*/, () => 'the roster has nobody in it who is active. Export it again.'],
  [/^(month|encoding|delimiter) (?=must)/, (_, option) => `--${option} `],
  [/^products (?=match)/, () => 'the values of --product '],
  [/^desired (?=is required|differs|lacks)/, () => '--baseline '],
  [/set the columns option to \{ (\w+): 'TITLE' \}/, (_, field) => `pass --column "${field}=TITLE"`],
  [/the (encoding|delimiter) option/g, (_, option) => `--${option}`],
  [new RegExp(`(?:the )?\\b(${OPTION})\\b(?: option|: true|:)?`, 'g'), (_, option) => flagFor(option)],
];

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
  const message = job && spelt.startsWith(job) ? spelt.slice(job.length) : spelt;
  return REWORDINGS.reduce((text, [pattern, reword]) => text.replace(pattern, reword), message);
}

/** Runs `work`, and names `file` in any complaint about its content. */
export async function withFileName<Value>(file: string, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputValidationError ? new BadInput(`${file}: ${explain(error)}`) : error;
  }
}

import { messageOf } from '../errors/message-of.js';
import { ConfigurationError, InputValidationError } from '../index.js';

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

/** An error's message, in the command's terms. */
export function explain(error: unknown): string {
  const message = messageOf(error);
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

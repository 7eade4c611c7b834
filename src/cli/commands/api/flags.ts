import { Command, InvalidArgumentError } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag } from '../../flags/shared.js';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
export type Method = (typeof METHODS)[number];

function aMethod(text: string): Method {
  const method = METHODS.find((name) => name === text.toUpperCase());
  if (!method) throw new InvalidArgumentError(`Give one of ${METHODS.join(', ')}.`);
  return method;
}

export const command = () =>
  new Command('api')
    .description('make one request that has no command, and print its reply as JSON')
    .argument('<method>', METHODS.join(', '), aMethod)
    .argument('<endpoint>', 'a path such as /v1/tickets/summary, with any query')
    .option('--customer <customer>', 'whose workspace it is for; the default is your own')
    .option('--input <file>', 'the body, in JSON')
    .option('--paginate', 'read every page of a list, and print its records')
    .addOption(applyFlag('needed for anything but GET'));

export const examples = [
  'api GET /v1/tickets/summary --customer acme.example',
  'api GET /v1/audit-logs/search --paginate',
  'api PUT /v1/users --customer acme.example --input user.json --apply',
];

export type Flags = FlagsOf<typeof command>;

import { type Command, Option, type OptionValues } from 'commander';
import { allFlag, applyFlag, belowFlag, customerFlag, skipCustomerFlag, yesFlag } from './shared.js';
import { anEndTime, aPastTime, aVersion, nameList, oneAddress, repeated } from './values.js';

// `list` and the commands that act share these, so that what is listed is what is acted on.

export const withScope = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command.addOption(customerFlag()).addOption(allFlag()).addOption(belowFlag()).addOption(skipCustomerFlag());

export const withDeviceFilters = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command
    .option('--os <type>', 'only devices with this system, such as windows; may be repeated', repeated)
    .option('--hostname <pattern>', 'only devices with this name, or with * and ?; may be repeated', repeated)
    .option('--agent-older-than <version>', 'only devices whose agent is before this version', aVersion);

export const withTicketFilters = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command
    .option('--open', 'only open tickets')
    .option('--type <type>', 'only tickets of this type, or with * and ?; may be repeated', nameList)
    .option('--since <time>', 'only records made since 24h or 9d ago, or since a date', aPastTime)
    .option('--until <time>', 'only records made up to the end of this date, or up to 24h ago', anEndTime);

export const withUserFilters = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command
    .option('--email <text>', 'only people with this address, or with this text in theirs', oneAddress)
    .option('--unprotected', 'only unprotected users');

export const withActionFlags = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command
    .addOption(
      new Option('--from <file>', 'act on the records that list wrote to this file').conflicts([
        'customer',
        'all',
        'below',
      ]),
    )
    .option('--job <name>', 'a job with a name acts on each record once, however often it is run')
    .option('--retry-uncertain', 'send again where the first may have arrived, which can act twice')
    .addOption(applyFlag('do it'))
    .addOption(yesFlag());

export interface FilterFlags {
  os?: string[];
  hostname?: string[];
  agentOlderThan?: string;
  open?: true;
  type?: string[];
  since?: number;
  until?: number;
  timeField?: string;
  email?: string;
  unprotected?: true;
}

export interface ActionFlags {
  from?: string;
  job?: string;
  retryUncertain?: true;
  apply?: boolean;
}

import type { Command, OptionValues } from 'commander';
import { allFlag, belowFlag, customerFlag, skipCustomerFlag } from './shared.js';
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

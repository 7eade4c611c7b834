import { Option } from 'commander';
import { repeated } from './values.js';

// Flags that several commands declare.

export interface ScopeFlags {
  customer?: string[];
  all?: true;
  below?: string;
  skipCustomer?: string[];
}

export const customerFlag = (help = 'an id, a domain or a name') =>
  new Option('--customer <customer>', `${help}; may be repeated`).argParser<string[]>(repeated);

export const allFlag = (help = 'every workspace below yours') =>
  new Option('--all', help).conflicts('customer');

export const belowFlag = () => new Option('--below <channel>', "only this reseller's customers");

export const skipCustomerFlag = () =>
  new Option('--skip-customer <customer>', 'leave this customer out; may be repeated').argParser<string[]>(
    repeated,
  );

export const applyFlag = (help = 'make the changes') => new Option('--apply', help);

export const yesFlag = () => new Option('--yes', 'do not ask first on a terminal');

export const checkFlag = () => new Option('--check', 'exit with 3 if anything differs').conflicts('apply');

export const saveFlag = () => new Option('--save <file>', 'save the plan, for the command apply');

export interface FileFlags {
  encoding?: string;
  delimiter?: string;
  sheet?: string;
}

export const encodingFlag = () =>
  new Option('--encoding <name>', "the file's encoding, if the guess is wrong");

export const delimiterFlag = () =>
  new Option('--delimiter <character>', "the file's delimiter, if the guess is wrong");

export const sheetFlag = () => new Option('--sheet <name>', "a workbook's sheet, if several could be meant");

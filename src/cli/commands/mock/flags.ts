import { Argument, Command, InvalidArgumentError } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { wholeNumber } from '../../flags/values.js';

/** The mock holds all its data in memory. */
const MAX_CUSTOMERS = 5000;

function aCount(text: string): number {
  const count = wholeNumber(text);
  if (count > MAX_CUSTOMERS) throw new InvalidArgumentError(`Give at most ${MAX_CUSTOMERS}.`);
  return count;
}

export const command = () =>
  new Command('mock')
    .description('serve made-up customers on this machine, to rehearse a job')
    .addArgument(new Argument('<action>', 'it runs until Ctrl-C').choices(['serve']))
    .requiredOption('--write-env <file>', "write the mock's credentials here, for -e")
    .option('--customers <count>', 'how many to make up', aCount, 25);

export const examples = ['mock serve --write-env mock.env'];

export type Flags = FlagsOf<typeof command>;

import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { yesFlag } from '../../flags/shared.js';
import { aPastTime } from '../../flags/values.js';

export const command = () =>
  new Command('jobs')
    .description('list the jobs of devices, tickets and users that are on record, or remove some')
    .addArgument(
      new Argument('[action]', 'after remove, a job with that name acts on everything again').choices([
        'remove',
      ]),
    )
    .option('--job <name>', 'only the jobs with this name')
    .option('--older-than <time>', 'only the jobs last run before 90d ago, or before a date', aPastTime)
    .addOption(yesFlag());

export const examples = ['jobs', 'jobs remove --older-than "90d"'];

export type Flags = FlagsOf<typeof command>;

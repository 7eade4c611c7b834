import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag, yesFlag } from '../../flags/shared.js';
import { aPastTime } from '../../flags/values.js';

export const command = () =>
  new Command('jobs')
    .description(
      'list the jobs of devices, tickets, users and roster, show the records of one, or remove some',
    )
    .addArgument(
      new Argument('[action]', 'show lists the records of --job, in a form that --from takes').choices([
        'show',
        'remove',
      ]),
    )
    .option('--job <name>', 'only the jobs with this name')
    .option('--older-than <time>', 'only the jobs last run before 90d ago, or before a date', aPastTime)
    .addOption(applyFlag('remove them; a job with such a name then acts on everything again'))
    .addOption(yesFlag());

export const examples = ['jobs', 'jobs show --job agent-rollout', 'jobs remove --older-than "90d" --apply'];

export type Flags = FlagsOf<typeof command>;

import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, applyFlag, customerFlag } from '../../flags/shared.js';
import { aVersion, repeated } from '../../flags/values.js';

/** Each action's values. */
export const ACTIONS: Record<string, string[]> = {
  deviceProtection: ['remove'],
  malwareScan: ['start', 'stop'],
  tamperProtection: ['enable', 'disable'],
  dataGovernanceScan: ['startFullScan', 'startPartialScan', 'stop'],
  updateAgent: ['updateToLatest'],
  driveEncryption: ['encrypt'],
  deviceState: ['shutdown', 'restart'],
};

export const command = () =>
  new Command('devices')
    .description('do one action on many devices, at most once on each')
    .addArgument(new Argument('<action>', 'what to do').choices(Object.keys(ACTIONS)))
    .argument(
      '<value>',
      Object.entries(ACTIONS)
        .map(([action, values]) => `${action}: ${values.join(', ')}`)
        .join('\n'),
    )
    .addOption(customerFlag())
    .addOption(allFlag())
    .option('--os <type>', 'only this system, such as windows or macos; may be repeated', repeated)
    .option('--hostname <pattern>', 'only these names, with * and ?; may be repeated', repeated)
    .option('--agent-older-than <version>', 'only agents before this version', aVersion)
    .option('--drive <letter>', 'for driveEncryption')
    .option('--job <name>', 'the same name resumes, and a new name does every device anew', 'default')
    .option('--retry-uncertain', 'send again where the first may have arrived, which can act twice')
    .addOption(applyFlag('do the action'));

export const examples = [
  'devices malwareScan start --all --os windows --job scan-2026-11 --apply',
  'devices updateAgent updateToLatest --customer acme.example --agent-older-than 3.8',
];

export type Flags = FlagsOf<typeof command>;

import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { withActionFlags, withDeviceFilters, withScope } from '../../flags/records.js';

/** Each action's values. */
export const ACTIONS: Record<string, string[]> = {
  deviceProtection: ['remove'],
  malwareScan: ['start', 'stop'],
  tamperProtection: ['enable', 'disable'],
  dataGovernanceScan: ['startFullScan', 'startPartialScan', 'stop'],
  updateAgent: ['updateToLatest'],
  driveEncryption: ['encrypt'],
  deviceState: ['shutdown', 'restart'],
  license: [],
  unlicense: [],
};

const VALUES = Object.entries(ACTIONS).map(([action, values]) => `${action}: ${values.join(', ') || 'none'}`);

const devices = () =>
  new Command('devices')
    .description('do one action on many devices, at most once on each')
    .addArgument(new Argument('<action>', 'what to do').choices(Object.keys(ACTIONS)))
    .argument('[value]', VALUES.join('\n'))
    .option('--drive <letter>', 'for driveEncryption');

export const command = () => withActionFlags(withDeviceFilters(withScope(devices())));

export const examples = [
  'devices malwareScan start --all --os windows --apply',
  'devices updateAgent updateToLatest --customer acme.example --agent-older-than 3.8',
  'devices unlicense --from retired.csv',
];

export type Flags = FlagsOf<typeof command>;

import { Argument, Command, InvalidArgumentError } from 'commander';
import { withActionFlags } from '../../flags/actions.js';
import type { FlagsOf } from '../../flags/global.js';
import { withDeviceFilters, withScope } from '../../flags/records.js';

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

function anAction(typed: string): string {
  const names = Object.keys(ACTIONS);
  if (names.includes(typed)) return typed;
  const meant = names.filter((name) => ACTIONS[name]?.includes(typed)).map((name) => `${name} ${typed}`);
  throw new InvalidArgumentError(
    meant.length > 0 ? `Did you mean ${meant.join(' or ')}?` : `Give one of ${names.join(', ')}.`,
  );
}

const devices = () =>
  new Command('devices')
    .description('do one action on many devices, at most once on each')
    .addArgument(new Argument('<action>', 'what to do').choices(Object.keys(ACTIONS)).argParser(anAction))
    .argument('[value]', VALUES.join('\n'))
    .option('--drive <letter>', 'for driveEncryption');

export const command = () => withActionFlags(withDeviceFilters(withScope(devices())));

export const examples = [
  'devices malwareScan start --all --os windows --apply',
  'devices deviceState restart --all --hostname laptop-42',
  'devices updateAgent updateToLatest --customer acme.example --agent-older-than 3.8',
  'devices unlicense --from retired.csv',
];

export type Flags = FlagsOf<typeof command>;

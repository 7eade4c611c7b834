import { type Subcommand, subcommand } from '../subcommand.js';
import * as apply from './apply/flags.js';
import * as baseline from './baseline/flags.js';
import * as check from './check/flags.js';
import * as customers from './customers/flags.js';
import * as devices from './devices/flags.js';
import * as exportNew from './export/flags.js';
import * as list from './list/flags.js';
import * as mock from './mock/flags.js';
import * as roster from './roster/flags.js';
import * as usage from './usage/flags.js';

/** Every command, under its heading in `--help`. */
export const SUBCOMMANDS: Record<string, Subcommand[]> = {
  'Look things up:': [
    subcommand(customers, 'eachTenant', () => import('./customers/run.js')),
    subcommand(list, 'eachTenant', () => import('./list/run.js')),
    subcommand(usage, 'allTenants', () => import('./usage/run.js')),
    subcommand(exportNew, 'oneTenant', () => import('./export/run.js')),
  ],
  'Make changes:': [
    subcommand(devices, 'oneTenant', () => import('./devices/run.js')),
    subcommand(roster, 'oneTenant', () => import('./roster/run.js')),
    subcommand(baseline, 'oneTenant', () => import('./baseline/run.js')),
    subcommand(apply, 'oneTenant', () => import('./apply/run.js')),
  ],
  'Set up and test:': [
    subcommand(check, 'eachTenant', () => import('./check/run.js')),
    subcommand(mock, 'noTenant', () => import('./mock/run.js')),
  ],
};

import { type Subcommand, subcommand } from '../subcommand.js';
import * as api from './api/flags.js';
import * as apply from './apply/flags.js';
import * as baseline from './baseline/flags.js';
import * as check from './check/flags.js';
import * as customers from './customers/flags.js';
import * as devices from './devices/flags.js';
import * as exportNew from './export/flags.js';
import * as find from './find/flags.js';
import * as jobs from './jobs/flags.js';
import * as list from './list/flags.js';
import * as mock from './mock/flags.js';
import * as offboard from './offboard/flags.js';
import * as report from './report/flags.js';
import * as roster from './roster/flags.js';
import * as tickets from './tickets/flags.js';
import * as usage from './usage/flags.js';
import * as users from './users/flags.js';
import * as webhook from './webhook/flags.js';
import * as whoami from './whoami/flags.js';

/** Every command, under its heading in `--help`. */
export const SUBCOMMANDS: Record<string, Subcommand[]> = {
  'Look things up:': [
    subcommand(customers, 'eachTenant', () => import('./customers/run.js')),
    subcommand(list, 'eachTenant', () => import('./list/run.js')),
    subcommand(find, 'eachTenant', () => import('./find/run.js')),
    subcommand(report, 'allTenants', () => import('./report/run.js')),
    subcommand(usage, 'allTenants', () => import('./usage/run.js')),
    subcommand(exportNew, 'oneTenant', () => import('./export/run.js')),
  ],
  'Make changes:': [
    subcommand(tickets, 'oneTenant', () => import('./tickets/run.js')),
    subcommand(users, 'oneTenant', () => import('./users/run.js')),
    subcommand(devices, 'oneTenant', () => import('./devices/run.js')),
    subcommand(roster, 'oneTenant', () => import('./roster/run.js')),
    subcommand(baseline, 'oneTenant', () => import('./baseline/run.js')),
    subcommand(apply, 'oneTenant', () => import('./apply/run.js')),
    subcommand(offboard, 'oneTenant', () => import('./offboard/run.js')),
    subcommand(jobs, 'oneTenant', () => import('./jobs/run.js')),
    subcommand(api, 'eachTenant', () => import('./api/run.js')),
  ],
  'Set up and test:': [
    subcommand(whoami, 'eachTenant', () => import('./whoami/run.js')),
    subcommand(check, 'eachTenant', () => import('./check/run.js')),
    subcommand(mock, 'noTenant', () => import('./mock/run.js')),
    subcommand(webhook, 'noTenant', () => import('./webhook/run.js')),
  ],
};

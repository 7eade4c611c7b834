export type { InactiveReason } from './known-columns.js';
export {
  type IgnoredLine,
  type InactiveAccount,
  parseRoster,
  type Roster,
  type RosterOptions,
} from './parse-roster.js';
export type { RosterUser, UnknownStatus } from './roster-user.js';

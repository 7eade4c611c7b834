import type { Device } from '../../../index.js';
import { ageInDays, hasVersion, isBehind, isOpen } from '../../../msp/report/report-row.js';
import { compareVersions } from '../../../names/versions.js';
import { type Content, html } from './markup.js';
import type { Review } from './review.js';
import { counted, figure, longDate, quoted, someOf } from './words.js';

export interface Finding {
  title: string;
  detail: Content;
}

type Check = (review: Review) => Finding | undefined;

const NEAR_LIMIT = 0.9;
const LONG_OPEN_DAYS = 30;

const hostnames = (devices: Device[]) =>
  someOf(devices.map((device) => device.hostname || device.enrollmentCode));

const subscription: Check = ({ history }) => {
  const last = history?.at(-1);
  if (last?.subscriptionType === 'freeze')
    return {
      title: 'Inactive subscription',
      detail: `As of ${longDate(last.day)}, nothing is being monitored.`,
    };
  if (last?.subscriptionType !== 'trial') return undefined;
  return {
    title: 'Trial subscription',
    detail: 'Protection ends with the trial, unless a subscription is started.',
  };
};

const nothingProtected: Check = ({ row }) =>
  row.protectedUsers === 0 && row.devices === 0
    ? { title: 'Nothing is protected', detail: 'Add users or devices to begin.' }
    : undefined;

const openTickets: Check = ({
  row: { openTickets: count, oldestOpenTicketDays: days },
  tickets = [],
  now,
}) => {
  if (!count) return undefined;
  const title = counted(count, 'open ticket');
  if (days === null) return { title, detail: 'The age could not be read.' };
  const old = tickets.filter((ticket) => isOpen(ticket) && ageInDays(ticket, now) > LONG_OPEN_DAYS).length;
  const longest = `Open for ${count > 1 && days > 0 ? 'up to ' : ''}${days > 0 ? counted(days, 'day') : 'less than a day'}`;
  return {
    title,
    detail:
      count > 1 && old > 0
        ? `${longest}; ${figure(old)} for more than ${LONG_OPEN_DAYS} days.`
        : `${longest}.`,
  };
};

const unprotectedUsers: Check = ({ users = [] }) => {
  const emails = users.filter(({ protectedUser }) => protectedUser === false).map(({ email }) => email);
  return emails.length > 0
    ? { title: counted(emails.length, 'unprotected user'), detail: someOf(emails) }
    : undefined;
};

const unprotectedDevices: Check = ({ devices = [] }) => {
  const off = devices.filter((device) =>
    /^(unlicensed|protectionDisabled)$/.test(device.deviceProtectionStatus ?? ''),
  );
  return off.length > 0
    ? { title: counted(off.length, 'unprotected device'), detail: hostnames(off) }
    : undefined;
};

const oldAgents: Check = ({ row: { newestAgent }, devices = [] }) => {
  const behind = devices
    .filter((device) => isBehind(device, newestAgent))
    .sort((a, b) => compareVersions(a.appVersion, b.appVersion) ?? 0);
  if (!newestAgent || behind.length === 0) return undefined;
  return {
    title: `${counted(behind.length, 'agent')} to update`,
    detail: html`Older than ${quoted(newestAgent)}: ${hostnames(behind)}`,
  };
};

const unknownAgents: Check = ({ devices = [] }) => {
  const unknown = devices.filter((device) => !hasVersion(device));
  return unknown.length > 0
    ? { title: `${counted(unknown.length, 'device')} with no agent version`, detail: hostnames(unknown) }
    : undefined;
};

function nearLimit(noun: string, used: number | null | undefined, limit: number | null): Finding | undefined {
  if (!used || limit === null || used < limit * NEAR_LIMIT) return undefined;
  const where = ['Near', 'At', 'Over'][Math.sign(used - limit) + 1];
  return {
    title: `${where} the ${noun} limit`,
    detail: `${figure(used)} protected, with a limit of ${figure(limit)}.`,
  };
}

const invitations: Check = ({ workspace: { pendingAdminEmails: emails } }) =>
  emails?.length
    ? { title: counted(emails.length, 'admin invitation'), detail: html`Not yet accepted: ${someOf(emails)}` }
    : undefined;

/** The most serious first. */
const CHECKS: Check[] = [
  subscription,
  nothingProtected,
  openTickets,
  unprotectedUsers,
  unprotectedDevices,
  oldAgents,
  unknownAgents,
  ({ row }) => nearLimit('user', row.protectedUsers, row.userLimit),
  ({ row, workspace }) => nearLimit('device', workspace.protectedDevices, row.deviceLimit),
  invitations,
];

export const findingsOf = (review: Review): Finding[] => CHECKS.flatMap((check) => check(review) ?? []);

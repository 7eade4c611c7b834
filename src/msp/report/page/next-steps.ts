import type { Device } from '../../../index.js';
import { asText } from '../../../schema/validation.js';
import { compareAgents, namesakesIn } from '../devices.js';
import { isOpen } from '../report-row.js';
import type { Review } from '../review.js';
import { table } from './figures.js';
import { html, type Markup } from './markup.js';
import { counted, figure, longDate, mediumDate, quoted, systemName, typeName } from './words.js';

/** Something to do. Its list is complete, and stands in the appendix. */
export interface Step {
  action: string;
  why?: string | undefined;
  list?: { title: string; content: Markup };
}

type Check = (review: Review) => Step | undefined;

const NEAR_LIMIT = 0.9;

const { compare } = new Intl.Collator('en', { numeric: true });

const nameOfDevice = ({ hostname, enrollmentCode }: Device): string => hostname || enrollmentCode;

/** A step with a list of names, if there are any. */
function withNames(names: string[], title: string, action: string, why?: string): Step | undefined {
  if (names.length === 0) return undefined;
  const content = html`<ul>${names.toSorted(compare).map((name) => html`<li>${quoted(name)}</li>`)}</ul>`;
  return { action, why, list: { title, content } };
}

const subscription: Check = ({ row: { subscriptionType, trialEndDate } }) => {
  if (subscriptionType === 'freeze')
    return { action: 'Restart the subscription, to turn monitoring back on.' };
  if (subscriptionType !== 'trial') return undefined;
  const end = trialEndDate ? `on ${longDate(Date.parse(trialEndDate))}` : 'unless one is started';
  return { action: 'Decide on a subscription.', why: `Monitoring ends with the trial, ${end}.` };
};

const firstSetUp: Check = ({ row }) =>
  row.protectedUsers === 0 && row.devices === 0
    ? { action: 'Add users or devices, so that protection can begin.' }
    : undefined;

const openTickets: Check = ({ tickets = [], since }) => {
  const open = tickets
    .filter(isOpen)
    .map((ticket) => ({ ticket, time: ticket.ticketDetails?.creationTime ?? 0 }))
    .sort((a, b) => a.time - b.time);
  if (open.length === 0) return undefined;
  const earlier = open.filter(({ time }) => time > 0 && time < since).length;
  const rows = open.map(({ ticket, time }) => [
    time > 0 && mediumDate(time),
    quoted(typeName(ticket)),
    quoted(asText(ticket.ticketDetails?.affectedUser)),
    quoted(ticket.id),
  ]);
  return {
    action: `Review ${counted(open.length, 'open event')}.`,
    why: earlier > 0 ? `That includes ${figure(earlier)} from before this period.` : undefined,
    list: { title: 'Open events', content: table(['Caught', 'Type', 'User', 'Ticket'], rows) },
  };
};

const unprotectedUsers: Check = ({ users = [] }) => {
  const emails = users.filter(({ protectedUser }) => protectedUser === false).map(({ email }) => email);
  const action = `Decide whether to protect ${counted(emails.length, 'more user')}.`;
  return withNames(
    emails,
    'Users without protection',
    action,
    'Accounts of people who have left may not need it.',
  );
};

const unprotectedDevices: Check = ({ devices = [] }) => {
  const off = devices.filter(
    ({ deviceProtectionStatus: status }) => status === 'unlicensed' || status === 'protectionDisabled',
  );
  return withNames(
    off.map(nameOfDevice),
    'Devices without protection',
    `Decide whether to protect ${counted(off.length, 'more device')}.`,
  );
};

const oldAgents: Check = ({ devices = [] }) => {
  const { behind } = compareAgents(devices);
  if (behind.length === 0) return undefined;
  const rows = behind
    .map(({ device, newest }) => [nameOfDevice(device), systemName(device), device.appVersion ?? '', newest])
    .sort(([a = ''], [b = '']) => compare(a, b));
  const content = table(
    ['Device', 'System', 'Agent', 'Newest here'],
    rows.map((cells) => cells.map(quoted)),
  );
  return {
    action: `Update the agent on ${counted(behind.length, 'device')}.`,
    list: { title: 'Agents to update', content },
  };
};

const unknownAgents: Check = ({ devices = [] }) => {
  const names = compareAgents(devices).unknown.map(nameOfDevice);
  return withNames(
    names,
    'Agents to check',
    `Check the agent on ${counted(names.length, 'device')}.`,
    'Its version or system is not reported.',
  );
};

const namesakes: Check = ({ devices = [] }) => {
  const names = namesakesIn(devices).map((group) => `${group[0]?.hostname} (${figure(group.length)} times)`);
  const action = `Check ${counted(names.length, 'device name')} listed more than once.`;
  return withNames(
    names,
    'Device names listed more than once',
    action,
    'A reinstalled computer can leave its old entry behind.',
  );
};

function nearLimit(noun: string, used: number | null | undefined, limit: number | null): Step | undefined {
  if (!used || limit === null || used < limit * NEAR_LIMIT) return undefined;
  return {
    action: `Plan for more ${noun}.`,
    why: `${figure(used)} are protected, and the limit is ${figure(limit)}.`,
  };
}

const invitations: Check = ({ workspace }) => {
  const emails = workspace.pendingAdminEmails ?? [];
  return withNames(
    emails,
    'Admin invitations not yet accepted',
    `Follow up ${counted(emails.length, 'admin invitation')}.`,
  );
};

/** The most pressing first. */
const CHECKS: Check[] = [
  subscription,
  firstSetUp,
  openTickets,
  unprotectedUsers,
  unprotectedDevices,
  oldAgents,
  unknownAgents,
  namesakes,
  ({ row }) => nearLimit('users', row.protectedUsers, row.userLimit),
  ({ row, workspace }) => nearLimit('devices', workspace.protectedDevices, row.deviceLimit),
  invitations,
];

export const nextStepsOf = (review: Review): Step[] => CHECKS.flatMap((check) => check(review) ?? []);

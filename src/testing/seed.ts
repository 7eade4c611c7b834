import { modulesFor } from './bundles.js';
import type { ResolvedOptions } from './options.js';
import type { Random } from './random.js';
import { agentsFor, newDevice, newTicket, newUser } from './records.js';
import type { World } from './route.js';
import { blankWorkspace, DAY_MS, type MockWorkspace } from './state.js';
import { snapshotOf, startOfDay } from './usage-history.js';

export const ROOT_ID = 'msp';

const PLACES = [
  'Harbor',
  'Alpine',
  'Prairie',
  'Montréal',
  'Summit',
  'Lakeside',
  'München',
  'Canyon',
  'Orchard',
];
const TRADES = ['Dental', 'Logistics', 'Legal', 'Bakery', 'Robotics', 'Clinic', 'Studio'];
const PLATFORMS = [
  { osType: 'WINDOWS', deviceModel: 'Laptop', osVersion: '11' },
  { osType: 'WINDOWS', deviceModel: 'Desktop', osVersion: '10' },
  { osType: 'MACOS', deviceModel: 'Laptop', osVersion: '15' },
  { osType: 'ANDROID', deviceModel: 'Phone', osVersion: '15' },
  { osType: 'IOS', deviceModel: 'Phone', osVersion: '18' },
] as const;

// Only the first is a name that the service is known to use.
const TICKET_TYPES = ['emailPhishing', 'malwareOnDevice', 'suspiciousSignIn', 'sensitiveDataShared'] as const;

const SUBJECTS = ['Overdue invoice', 'Your password expires today', 'A parcel is waiting for you'];

const MINUTES_TO_CLOSE = [4, 25, 90, 12, 300, 45, 1560];

const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

export function seed(world: World, now: number): void {
  const { tree, random, options } = world;
  const today = startOfDay(now);
  const createdAt = today - options.usageDays * DAY_MS;

  const add = (id: string, parentId: string | undefined, type: MockWorkspace['type'], name: string) =>
    tree.add({
      ...blankWorkspace(id, parentId, createdAt),
      type,
      companyName: name,
      displayName: name,
      subscriptionType: 'subscription',
      admins: [{ id: random.id(), email: `admin@${id}.example`, inviteSentOn: createdAt, pending: false }],
    });

  let channel = add(ROOT_ID, undefined, 'channel', 'Example MSP');
  for (let number = 1; number <= options.channels; number++) {
    channel = add(`channel-${number}`, channel.id, 'channel', `Reseller ${number}`);
  }
  add('outsider', undefined, 'regular', 'Not Your Customer');

  for (let index = 0; index < options.customers; index++) {
    const number = index + 1;
    const nested = options.channels > 0 && number % 5 === 0;
    const parentId = nested ? `channel-${((number / 5 - 1) % options.channels) + 1}` : ROOT_ID;
    const round = Math.floor(index / (PLACES.length * TRADES.length));
    const name = `${PLACES[index % PLACES.length]} ${TRADES[index % TRADES.length]}${round ? ` ${round + 1}` : ''}`;
    const customer = add(`customer-${number}`, parentId, 'child', name);
    fillRecords(customer, index, world, today);
    setTerms(customer, number, random, today);
    // A test that gives its own sizes gets plain records, which it can count on.
    if (options.usersPerCustomer === undefined && number % 6 === 0) unprotectSome(customer);
    if (options.ticketsPerCustomer === undefined) describeTickets(customer, number, today);
    fillUsage(customer, random, options.usageDays, today);
  }
}

function fillRecords(
  customer: MockWorkspace,
  index: number,
  { random, options }: World,
  today: number,
): void {
  const size = (given: ResolvedOptions['usersPerCustomer'], min: number, max: number): number =>
    typeof given === 'function' ? given(index) : (given ?? random.between(min, max));
  const someDay = (): number => today - random.between(0, options.usageDays) * DAY_MS;

  customer.users = times(size(options.usersPerCustomer, 5, 60), (n) => newUser(customer, n + 1, random));
  customer.devices = times(size(options.devicesPerCustomer, 3, 40), (n) => {
    const device = { ...newDevice(customer, n + 1, random, today), ...random.pick(PLATFORMS) };
    const [latest, ...older] = agentsFor(device.osType);
    device.appVersion = random.pick([latest, latest, latest, ...older] as const);
    device.activationTime = someDay();
    return device;
  });
  customer.tickets = times(size(options.ticketsPerCustomer, 1, 12), (n) => ({
    ...newTicket(random, today),
    // In pairs, so that each type has open and closed tickets.
    ticketType: TICKET_TYPES[Math.floor(n / 2) % TICKET_TYPES.length] ?? TICKET_TYPES[0],
    creationTime: someDay(),
    processedTime: n % 2 === 1 ? today : undefined,
  }));
  customer.auditLog = customer.users
    .slice(0, 20)
    .map(({ email }) => ({ time: customer.createdAt, subType: 'userProtected', subject: email }));
  if (index % 3 === 2) {
    customer.admins.push({
      id: random.id(),
      email: 'contractor@elsewhere.example',
      inviteSentOn: someDay(),
      pending: true,
    });
  }
}

function unprotectSome({ users }: MockWorkspace): void {
  for (const [n, user] of users.entries()) user.protectedUser = n % 8 !== 4;
}

/** Gives tickets what a technician reads at triage, and every third customer an open one from today. */
function describeTickets({ tickets, users }: MockWorkspace, number: number, today: number): void {
  for (const [n, ticket] of tickets.entries()) {
    if (n === 0 && number % 3 === 0) ticket.creationTime = today;
    const minutes = MINUTES_TO_CLOSE[(number + n) % MINUTES_TO_CLOSE.length] ?? 0;
    if (ticket.processedTime) ticket.processedTime = Math.min(today, ticket.creationTime + minutes * 60_000);
    const affectedUser = users[n % users.length]?.email;
    const subject = SUBJECTS[(number + n) % SUBJECTS.length];
    const emailMetadata = { subject, senderEmail: 'billing@lookalike.example' };
    ticket.ticketDetails = { affectedUser, ...(ticket.ticketType === 'emailPhishing' && { emailMetadata }) };
  }
}

/** By position rather than by chance, so that a test can name the trial or the limited customer. */
function setTerms(customer: MockWorkspace, number: number, random: Random, today: number): void {
  customer.bundles = [
    random.pick(['coroEssentials', 'coroComplete', 'endpointProtection', 'managedCoroClassic']),
  ];
  customer.modules = modulesFor(customer.bundles);
  if (number % 4 === 0) {
    customer.limited = true;
    customer.maxProtectedUsers = Math.max(customer.users.length, customer.devices.length) + 10;
    customer.maxDevicesLimit = customer.maxProtectedUsers * 2;
    customer.overCapacityAllowance = 0.1;
  }
  if (number % 10 === 7) {
    customer.subscriptionType = 'trial';
    customer.trialStartedAt = today - 10 * DAY_MS;
  }
  if (number % 10 === 9) customer.subscriptionType = 'freeze';
  customer.demo = number % 20 === 11;
}

/** Walks back from today's real figures, so that the history ends where the state is. */
function fillUsage(customer: MockWorkspace, random: Random, days: number, today: number): void {
  let snapshot = snapshotOf(customer, today);
  customer.usage = times(days + 1, () => {
    const day = snapshot;
    const protectedUsers = Math.max(0, day.protectedUsers + random.pick([0, 0, 0, 0, 0, 0, -1, 1]));
    snapshot = { ...day, time: day.time - DAY_MS, protectedUsers, devices: { ...day.devices } };
    return day;
  }).reverse();
}

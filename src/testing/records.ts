// Records with every field filled in, for the seed and for the builders.
import type { Random } from './random.js';
import type { MockDevice, MockTicket, MockUser, MockWorkspace } from './state.js';

type Agents = readonly [latest: string, older: string, oldest: string];

const WINDOWS_AGENTS: Agents = ['3.10.0', '3.8.0', '2.10.1'];
const OTHER_AGENTS: Record<string, Agents> = {
  MACOS: ['3.7.2', '3.6.0', '3.1.4'],
  ANDROID: ['2.4.1', '2.3.0', '1.9.0'],
  IOS: ['2.2.0', '2.1.3', '1.8.2'],
};

export const agentsFor = (osType = ''): Agents => OTHER_AGENTS[osType] ?? WINDOWS_AGENTS;

export const newUser = ({ domain }: MockWorkspace, number: number, random: Random): MockUser => ({
  id: random.id(),
  email: `user${number}@${domain}`,
  name: `User ${number}`,
  protectedUser: true,
});

export const newDevice = (
  { id }: MockWorkspace,
  number: number,
  random: Random,
  now: number,
): MockDevice => ({
  enrollmentCode: random.id(),
  deviceId: random.id(),
  hostname: `${id}-device-${number}`,
  osType: 'WINDOWS',
  deviceModel: 'Laptop',
  osVersion: '11',
  appVersion: WINDOWS_AGENTS[0],
  activationTime: now,
  status: 'protected',
  actions: [],
});

export const newTicket = (random: Random, now: number): MockTicket => ({
  id: random.id(),
  ticketType: 'emailPhishing',
  creationTime: now,
  actions: [],
});

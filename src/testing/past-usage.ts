import * as z from 'zod';
import { Count, strictObject } from '../schema/validation.js';
import { Time } from './options.js';
import { DEVICE_MODULES, type MockSnapshot, type MockWorkspace } from './state.js';
import { snapshotOf } from './usage-history.js';

const count = Count.default(0);
const Devices = strictObject({
  windowsCount: count,
  macOsCount: count,
  androidCount: count,
  iosCount: count,
});
const names = z.array(z.string()).optional();

export const MockUsage = strictObject({
  /** When the snapshot was taken. */
  time: Time.refine(
    (time) => new Date(time).getTime() >= 0,
    'must be a Date, an ISO date or epoch milliseconds',
  ),
  subscriptionType: z.enum(['initial', 'trial', 'freeze', 'subscription']).optional(),
  protectedUsers: Count.optional(),
  /** Users who are not protected. */
  protectableUsers: Count.optional(),
  /** Protected devices. A platform that is left out has none. */
  devices: Devices.optional(),
  /** The devices of each module, such as `{ edr: { windowsCount: 2 } }`. One that is left out has all of them if it is on. */
  deviceModules: z.partialRecord(z.enum(DEVICE_MODULES), Devices).optional(),
  bundles: names,
  modules: names,
  addons: names,
});
/** One day's usage, for `mock.setUsage`. What it leaves out is taken from the workspace as it is now. */
export interface MockUsage extends z.input<typeof MockUsage> {}

export function pastSnapshot(workspace: MockWorkspace, usage: z.output<typeof MockUsage>): MockSnapshot {
  const time = new Date(usage.time).getTime();
  const given = Object.entries(usage).filter(([, value]) => value !== undefined);
  return { ...snapshotOf(workspace, time), ...Object.fromEntries(given), time };
}

import type { Issue } from '../errors/classes.js';

export interface Limits {
  enableLimits?: boolean | undefined;
  maxProtectedUsers?: number | undefined;
  overCapacityAllowance?: number | undefined;
  maxDevicesLimit?: number | undefined;
}

// The most generous reading (a fraction, rounded up), so that only what the service must refuse is refused.
export function tooManyDevices(limits: Limits): Issue | undefined {
  const { enableLimits, maxProtectedUsers = 0, overCapacityAllowance = 0, maxDevicesLimit = 0 } = limits;
  const users = Math.ceil(maxProtectedUsers * (1 + Math.max(0, overCapacityAllowance)) - 1e-9);
  if (enableLimits === false || users <= 0 || maxDevicesLimit <= users * 3) return undefined;
  return {
    path: ['maxDevicesLimit'],
    message: `is ${maxDevicesLimit}, but ${users} users allow at most ${users * 3}`,
  };
}

import { type Device, DeviceAction } from '../../../index.js';
import { type ActionOnDevices, actOnDevices, listDevices } from '../../../msp/index.js';
import type { Kind } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import type { Session } from '../../session.js';
import { ACTIONS, type Flags } from './flags.js';

const DEVICES: Kind<Device> = {
  name: 'devices',
  list: listDevices,
  idField: 'enrollmentCode',
  show: ({ enrollmentCode, hostname, osType, appVersion }) => ({
    enrollmentCode,
    hostname,
    osType,
    appVersion,
  }),
  labelOf: ({ hostname, enrollmentCode }) => hostname ?? enrollmentCode,
};

/** By the action's value, or its name if it has none. */
const HARM: Record<string, string> = {
  shutdown: 'shut down',
  restart: 'restart',
  encrypt: 'encrypt a drive of',
  remove: 'remove the protection, and close the tickets, of',
  disable: 'turn off the tamper protection of',
  unlicense: 'take the licence, and with it the protection, from',
};

function actionOf(action: string, value = '', drive = ''): ActionOnDevices {
  const values = ACTIONS[action] ?? [];
  if (values.length > 0 ? !values.includes(value) : value)
    throw new BadInput(`${action} takes ${values.join(' or ') || 'no value'}${value && `, not "${value}"`}.`);
  if ((action === 'driveEncryption') !== Boolean(drive))
    throw new BadInput('driveEncryption needs --drive, such as --drive C, and no other action takes it.');
  if (!value) return { action: action === 'license' ? action : 'unlicense' };
  return DeviceAction.parse({ action, value, ...(drive && { metadata: { driveLetter: drive } }) });
}

export function run(session: Session, flags: Flags, name: string, value: string | undefined): Promise<void> {
  const action = actionOf(name, value, flags.drive);
  return runAction(session, flags, {
    kind: DEVICES,
    harm: HARM[value ?? name],
    removesAs: name === 'deviceProtection' ? 'devices deviceProtection remove' : undefined,
    act: (devices, options) => actOnDevices(session.client, devices, action, options),
  });
}

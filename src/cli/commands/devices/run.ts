import { type Device, DeviceAction } from '../../../index.js';
import type { Action } from '../../bulk/action.js';
import { runAction } from '../../bulk/run-action.js';
import { BadInput } from '../../errors.js';
import { devices } from '../../records/kinds.js';
import type { Session } from '../../session.js';
import { ACTIONS, type Flags } from './flags.js';

/** By the action's value. */
const HARM: Record<string, string> = {
  shutdown: 'shut down',
  restart: 'restart',
  encrypt: 'encrypt a drive of',
  remove: 'remove the protection, and close the tickets, of',
  disable: 'turn off the tamper protection of',
};

const license: Action<Device> = {
  kind: devices,
  id: ['license', 'add'],
  async send(client, { enrollmentCode }, options) {
    const { deviceProtectionStatus: status } = await client.devices.addLicense(enrollmentCode, options);
    if (status !== 'protected')
      throw new Error(`The service calls the device ${status}, not protected. Check it in the console.`);
  },
};

const unlicense: Action<Device> = {
  kind: devices,
  id: ['license', 'remove'],
  harm: 'take the licence, and with it the protection, from',
  isRepeatable: () => true,
  send: (client, { enrollmentCode }, options) => client.devices.removeLicense(enrollmentCode, options),
};

function actionOf(action: string, value = '', drive = ''): Action<Device> {
  const values = ACTIONS[action] ?? [];
  if (values.length > 0 ? !values.includes(value) : value)
    throw new BadInput(`${action} takes ${values.join(' or ') || 'no value'}${value && `, not "${value}"`}.`);
  if ((action === 'driveEncryption') !== Boolean(drive))
    throw new BadInput('driveEncryption needs --drive, such as --drive C, and no other action takes it.');
  if (!value) return action === 'license' ? license : unlicense;

  const body = DeviceAction.parse({ action, value, ...(drive && { metadata: { driveLetter: drive } }) });
  return {
    kind: devices,
    id: [action, value, drive.toUpperCase()],
    harm: HARM[value],
    send: (client, { enrollmentCode }, options) =>
      client.devices.performAction(enrollmentCode, body, options),
  };
}

export const run = (
  session: Session,
  flags: Flags,
  action: string,
  value: string | undefined,
): Promise<void> => runAction(session, flags, actionOf(action, value, flags.drive));

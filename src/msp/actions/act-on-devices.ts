import * as z from 'zod';
import { type Device, DeviceAction, type SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { actOnRecords } from './act-on-records.js';
import type { ActionOptions, ActionReport, RecordsToActOn } from './options.js';
import { declined, type RecordAction, type RecordKind } from './record-change.js';

const operation = 'actOnDevices';

/** What `devices.performAction` takes, or `{ action: 'license' }` or `{ action: 'unlicense' }`. */
export type ActionOnDevices = DeviceAction | { action: 'license' | 'unlicense'; value?: undefined };
const Licensing = strictObject({ action: z.enum(['license', 'unlicense']), value: z.undefined().optional() });

const DEVICES: RecordKind<Device> = {
  idField: 'enrollmentCode',
  idOf: ({ enrollmentCode }) => enrollmentCode,
  list: (client, options) => client.devices.list({}, options),
};

/** Each on the left undoes each on the right, and the other way round. */
const OPPOSITES = [
  [['tamperProtection enable'], ['tamperProtection disable']],
  [['malwareScan start'], ['malwareScan stop']],
  [['dataGovernanceScan startFullScan', 'dataGovernanceScan startPartialScan'], ['dataGovernanceScan stop']],
  [['license'], ['unlicense', 'deviceProtection remove']],
] as const;

const HARMLESS_TWICE = ['malwareScan', 'dataGovernanceScan', 'updateAgent', 'tamperProtection'];

const oppositesOf = (name: string): string[] =>
  OPPOSITES.flatMap(([left, right]: readonly [readonly string[], readonly string[]]) => [
    ...(left.includes(name) ? right : []),
    ...(right.includes(name) ? left : []),
  ]);

function sendOf(action: ActionOnDevices): RecordAction<Device>['send'] {
  return async ({ devices }, { enrollmentCode }, _, options) => {
    if (action.value !== undefined) await devices.performAction(enrollmentCode, action, options);
    else if (action.action === 'unlicense') await devices.removeLicense(enrollmentCode, options);
    else {
      const { deviceProtectionStatus: status } = await devices.addLicense(enrollmentCode, options);
      if (status !== 'protected')
        return declined(
          'uncertain',
          `The service calls the device ${status}, not protected. Check it in the console.`,
        );
    }
    return undefined;
  };
}

/**
 * Does an action on each device, at most once in a job. **A licence may be billed, and the API cannot undo a shutdown
 * or an encryption.** It rejects only before anything is sent, so **check `ok`**.
 *
 * If an unfinished job has sent the action to some of these devices, a scan, an update or a setting goes to all. Any
 * other action rejects until you pass `resume` or `again`.
 */
export async function actOnDevices(
  client: SecurityApiClient,
  devices: RecordsToActOn<Device>,
  action: ActionOnDevices,
  options: ActionOptions<Device>,
): Promise<ActionReport<Device>> {
  const checked: ActionOnDevices =
    Licensing.safeParse(action).data ?? checkInput(operation, DeviceAction, action, 'the action');
  const drive = 'metadata' in checked ? checked.metadata.driveLetter.toUpperCase() : '';
  const name = [checked.action, checked.value, drive].filter(Boolean).join(' ');
  const does: RecordAction<Device> = {
    kind: DEVICES,
    name: `devices ${name}`,
    opposites: oppositesOf(name).map((opposite) => `devices ${opposite}`),
    isHarmlessTwice: HARMLESS_TWICE.includes(checked.action),
    isRepeatable: () => name === 'unlicense',
    send: sendOf(checked),
  };
  return actOnRecords(operation, client, devices, does, options);
}

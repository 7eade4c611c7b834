import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { path } from '../call/path.js';
import { DeviceNotLicensedError } from '../errors/classes.js';
import { optionName, words } from '../errors/words.js';
import { ListParams } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { clip, strictObject, Text } from '../schema/validation.js';
import { camelCaseEnum, maybe, number, openEnum, reply, text } from './fields.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';

export const DeviceProtectionStatus = z.enum(['protectionDisabled', 'protected', 'unlicensed', 'unknown']);
export type DeviceProtectionStatus = z.infer<typeof DeviceProtectionStatus>;

const deviceProtectionStatus = maybe(camelCaseEnum(DeviceProtectionStatus));

export const Device = reply({
  /** What the other device methods take. */
  enrollmentCode: z.string(),
  deviceId: text,
  deviceModel: text,
  hostname: text,
  /** How the service spells the other systems is not documented. */
  osType: maybe(openEnum(z.literal('WINDOWS'))),
  osVersion: text,
  /** The agent's version. */
  appVersion: text,
  activationTime: number,
  /** Documented, but absent from the one real listing that we know of. */
  deviceProtectionStatus,
});
export interface Device extends z.infer<typeof Device> {}

export const DeviceLicense = reply({ deviceProtectionStatus, message: text });
export interface DeviceLicense extends z.infer<typeof DeviceLicense> {}

// A 200 can say no, so a reply without a status says nothing.
const LicenseVerdict = reply({
  deviceProtectionStatus: camelCaseEnum(DeviceProtectionStatus),
  message: text,
});

const isStatusName = (body: unknown): boolean =>
  DeviceProtectionStatus.safeParse(deviceProtectionStatus.safeParse(body).data).success;

const action = <Name extends string, const Value extends string>(name: Name, values: Value[]) =>
  strictObject({ action: z.literal(name), value: z.literal(values) });

export const DeviceAction = z.discriminatedUnion('action', [
  action('deviceProtection', ['remove']),
  action('malwareScan', ['start', 'stop']),
  action('tamperProtection', ['enable', 'disable']),
  action('dataGovernanceScan', ['startFullScan', 'startPartialScan', 'stop']),
  action('updateAgent', ['updateToLatest']),
  action('deviceState', ['shutdown', 'restart']),
  strictObject({
    ...action('driveEncryption', ['encrypt']).shape,
    metadata: strictObject({ driveLetter: Text }),
  }),
  // Its values are not documented. `addLicense` and `removeLicense` are.
  strictObject({ action: z.literal('license'), value: Text }),
]);
export type DeviceAction = z.input<typeof DeviceAction>;

const list = listEndpoint('/v1/devices', ListParams, Device, 'enrollmentCode');

export class Devices extends Resource {
  /** Lists this workspace's devices. */
  list(params?: ListParams, options?: CallOptions): PagedList<Device> {
    return this.paged('devices.list', list, params, options);
  }

  /** Licenses a device, which **may be billed**. Throws `DeviceNotLicensedError` at the workspace's limit. */
  addLicense(enrollmentCode: string, options?: CallOptions): Promise<DeviceLicense> {
    return this.call('unsafe', 'devices.addLicense', options, async (call) => {
      const license = await call.send('POST', path`/v1/devices/${enrollmentCode}/license`, {
        returns: LicenseVerdict,
        reshape: (body) => (isStatusName(body) ? { deviceProtectionStatus: body } : body),
        verdictInBody: true,
      });
      if (license.deviceProtectionStatus.toLowerCase() !== 'unlicensed') return license;
      const reason = license.message ? ` (${clip(license.message)})` : '';
      const cure = words`Raise the workspace's device limit, or free a licence with ${optionName('removeLicense')}.`;
      throw call.errorInReply(
        DeviceNotLicensedError,
        words`device ${clip(enrollmentCode)} was left unlicensed${reason}. ${cure}`,
      );
    });
  }

  /** Takes a device's licence away, which **ends its protection**. */
  async removeLicense(enrollmentCode: string, options?: CallOptions): Promise<void> {
    await this.call('idempotent', 'devices.removeLicense', options, (call) =>
      call.send('DELETE', path`/v1/devices/${enrollmentCode}/license`),
    );
  }

  /** Reads the actions that a device supports. The reply's shape is not documented, and comes back untouched. */
  listActions(enrollmentCode: string, options?: CallOptions): Promise<unknown> {
    return this.call('read', 'devices.listActions', options, (call) =>
      call.send('GET', path`/v1/devices/${enrollmentCode}/actions`),
    );
  }

  /**
   * **Acts on someone's machine**: it can restart it, encrypt a drive or remove its protection. Removing
   * protection also **closes the device's tickets**.
   */
  async performAction(enrollmentCode: string, action: DeviceAction, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'devices.performAction', options, (call) =>
      call.send('POST', path`/v1/devices/${enrollmentCode}/actions`, {
        body: call.check(DeviceAction, action),
      }),
    );
  }
}

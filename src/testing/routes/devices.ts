import * as z from 'zod';
import { agentsFor } from '../records.js';
import { paged, parse, Required, type RouteContext, refuse, route } from '../route.js';
import { type MockDevice, protectedDevices } from '../state.js';

const CATALOGUE: Record<string, string[]> = {
  deviceProtection: ['remove'],
  malwareScan: ['start', 'stop'],
  tamperProtection: ['enable', 'disable'],
  dataGovernanceScan: ['startFullScan', 'startPartialScan', 'stop'],
  updateAgent: ['updateToLatest'],
  driveEncryption: ['encrypt'],
  deviceState: ['shutdown', 'restart'],
};

const Action = z.object({
  action: z.enum([...Object.keys(CATALOGUE), 'license']),
  value: Required,
  metadata: z.object({ driveLetter: Required.optional() }).optional(),
});

// The one real listing that is known has no protection status.
const show = ({ status: _status, actions: _actions, ...device }: MockDevice): object => device;

const deviceOf = ({ workspace, id }: RouteContext): MockDevice =>
  workspace.devices.find(({ enrollmentCode }) => enrollmentCode === id) ??
  refuse(404, 'No device has this enrollment code');

function setStatus(
  { announce, workspace }: RouteContext,
  device: MockDevice,
  status: MockDevice['status'],
): void {
  const countMoves = (device.status === 'protected') !== (status === 'protected');
  device.status = status;
  const data = { enrollmentCode: device.enrollmentCode };
  announce('protected-devices-updated', data);
  if (!countMoves) return;
  announce(status === 'protected' ? 'protected-devices-added' : 'protected-devices-deleted', data);
  announce('protected-devices-count-updated', { protectedDevices: protectedDevices(workspace).length });
}

export const deviceRoutes = {
  'devices.list': route('get', '/v1/devices', ({ workspace, query }) =>
    paged(query, workspace.devices, show),
  ),

  'devices.addLicense': route('post', '/v1/devices/:id/license', (context) => {
    const { workspace } = context;
    const device = deviceOf(context);
    if (device.status !== 'protected') {
      const limit = workspace.limited ? workspace.maxDevicesLimit : undefined;
      if (limit !== undefined && protectedDevices(workspace).length >= limit) {
        device.status = 'unlicensed';
        return { deviceProtectionStatus: 'unlicensed', message: 'The workspace is at its device limit' };
      }
      if (workspace.subscriptionType === 'initial') {
        workspace.subscriptionType = 'trial';
        workspace.trialStartedAt = context.now;
      }
      setStatus(context, device, 'protected');
      context.audit('licenseDevice', device.enrollmentCode);
    }
    return { deviceProtectionStatus: 'protected', message: 'The device is licensed' };
  }),

  'devices.removeLicense': route('delete', '/v1/devices/:id/license', (context) => {
    const device = deviceOf(context);
    if (device.status === 'unlicensed') return;
    setStatus(context, device, 'unlicensed');
    context.audit('unlicenseDevice', device.enrollmentCode);
  }),

  'devices.listActions': route('get', '/v1/devices/:id/actions', (context) => {
    deviceOf(context);
    return CATALOGUE;
  }),

  'devices.performAction': route('post', '/v1/devices/:id/actions', (context) => {
    const device = deviceOf(context);
    const { action, value, metadata } = parse(Action, context.body);
    const values = CATALOGUE[action];
    if (values && !values.includes(value)) refuse(400, `value must be one of ${values.join(', ')}`);
    if (action === 'driveEncryption' && !metadata?.driveLetter)
      refuse(400, 'metadata.driveLetter is required');
    device.actions.push({ action, value });
    if (action === 'deviceProtection') setStatus(context, device, 'protectionDisabled');
    if (action === 'updateAgent') {
      device.appVersion = agentsFor(device.osType)[0];
      context.announce('protected-devices-updated', { enrollmentCode: device.enrollmentCode });
    }
    context.audit(action, device.enrollmentCode);
  }),
};

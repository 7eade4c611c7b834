import { actOnDevices, listDevices, listJobs } from 'workspace-security-sdk/msp';
import { memoryStore } from '../../../src/cli/state/memory-store.js';
import { onMock, RESTART } from '../../support/setup.js';

export const statuses = ({ results }) => results.map(({ status }) => status);

/** A customer with the devices d1, d2 and d3, which are their hostnames too, and a store. */
export function fleet(options = {}) {
  const service = onMock(
    { customers: 1, channels: 0, devicesPerCustomer: 3, ...options },
    { retryDelayMs: 1 },
  );
  const { mock, msp } = service;
  const { devices } = mock.workspace('customer-1');
  for (const [at, device] of devices.entries())
    Object.assign(device, { enrollmentCode: `d${at + 1}`, hostname: `d${at + 1}` });
  const store = memoryStore();
  const act = (action, { hostname, ...more } = {}) =>
    actOnDevices(msp, listDevices(msp, { hostname }), action, { store, ...more });
  return {
    ...service,
    devices,
    store,
    act,
    restart: (more) => act(RESTART, more),
    counts: () => devices.map(({ actions }) => actions.length),
    jobStatuses: async () => (await listJobs(msp, { store })).map(({ status }) => status),
    refuse: (code, more) =>
      mock.inject({
        operation: 'devices.performAction',
        status: 403,
        when: ({ path }) => path.includes(code),
        ...more,
      }),
  };
}

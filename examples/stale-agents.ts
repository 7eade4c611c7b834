// Updates every agent older than a version. The API tells a device's agent version, not when it was last seen.
//   npx tsx examples/stale-agents.ts --older-than 3.0 [--apply]
import { parseArgs } from 'node:util';
import { mapWorkspaces } from 'workspace-security-sdk/msp';
import { confirmed, fail, reportFailures, required, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

await run(
  async (msp) => {
    const { values } = parseArgs({
      options: { 'older-than': { type: 'string' }, apply: { type: 'boolean' } },
    });
    const floor = required('--older-than', values['older-than'], '3.0');
    if (!/^\d+(\.\d+)*$/.test(floor)) throw new Error('--older-than must be a version, such as 3.0.');
    const isStale = (version: string): boolean => version.localeCompare(floor, 'en', { numeric: true }) < 0;

    const found = await mapWorkspaces(msp, (client) => client.devices.list().toArray(), {
      onProgress,
    });
    const stale = reportFailures(found).flatMap(({ workspace, value: devices }) =>
      devices
        .filter(({ appVersion }) => appVersion && isStale(appVersion))
        .map((device) => ({ workspace, device })),
    );
    for (const { workspace, device } of stale)
      console.log(`${workspace.displayName}: update ${device.hostname} from ${device.appVersion}`);
    if (!confirmed(values.apply)) return;

    // The client limits how many of these are in flight, and never sends one twice.
    const updates = await Promise.allSettled(
      stale.map(({ workspace, device }) =>
        msp
          .forWorkspace(workspace.id)
          .devices.performAction(device.enrollmentCode, { action: 'updateAgent', value: 'updateToLatest' }),
      ),
    );
    for (const [index, update] of updates.entries()) {
      if (update.status === 'rejected') fail(`${stale[index]?.device.hostname}: ${update.reason}`);
    }
    console.log(
      `Told ${updates.filter(({ status }) => status === 'fulfilled').length} of ${stale.length} agents to update.`,
    );
  },
  { mock: { customers: 5 } },
);

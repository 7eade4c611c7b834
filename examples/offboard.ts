// Stops a customer's subscription and archives it. The API cannot undo this, so export what you need first.
//   npx tsx examples/offboard.ts --workspace ID [--apply]
import { parseArgs } from 'node:util';
import { confirmed, required, run } from './support/connect.js';

await run(async (msp) => {
  const { values } = parseArgs({ options: { workspace: { type: 'string' }, apply: { type: 'boolean' } } });
  const client = msp.forWorkspace(required('--workspace', values.workspace, 'customer-2'));
  const { id, displayName, type } = await client.workspaces.get();
  if (type === 'channel') throw new Error(`${displayName} is a channel, not a customer.`);

  const [devices, webhooks] = await Promise.all([client.devices.list().toArray(), client.webhooks.list()]);
  console.log(
    `Offboard ${displayName}:\n1. Unlicense ${devices.length} devices\n2. Delete ${webhooks.length} webhooks`,
  );
  console.log('3. Stop the subscription\n4. Archive the workspace');
  if (!confirmed(values.apply)) return;

  await Promise.all(devices.map(({ enrollmentCode }) => client.devices.removeLicense(enrollmentCode)));
  for (const webhook of webhooks)
    if ((webhook.workspaceId ?? id) === id) await client.webhooks.delete(webhook.id);
  await client.subscriptions.stop();
  await client.workspaces.archive({ confirm: id });
  console.log(`${displayName} is archived.`);
});

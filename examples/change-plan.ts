// Changes a customer's seats, its bundles, or both. New bundles bring their own modules, in place of today's.
//   npx tsx examples/change-plan.ts --workspace ID [--seats 120] [--bundle coroComplete]... [--apply]
import { parseArgs } from 'node:util';
import type { Bundle } from 'workspace-security-sdk';
import { confirmed, onMock, required, run } from './support/connect.js';

await run(async (msp) => {
  const { values } = parseArgs({
    options: {
      workspace: { type: 'string' },
      seats: { type: 'string' },
      bundle: { type: 'string', multiple: true },
      apply: { type: 'boolean' },
    },
  });
  const client = msp.forWorkspace(required('--workspace', values.workspace, 'customer-4'));
  const { seats, bundle } =
    values.seats || values.bundle || !onMock ? values : { seats: '120', bundle: ['coroComplete'] };
  if (!seats && !bundle) throw new Error('Pass --seats, --bundle or both.');
  if (seats && !/^\d+$/.test(seats)) throw new Error('--seats must be a whole number.');

  // bundleInfo refuses a name that is not a bundle, before anything is changed.
  const bundles = bundle as Bundle[] | undefined;
  const needed = bundles && (await client.subscriptions.bundleInfo({ bundles }));
  if (seats)
    console.log(`Seats: ${(await client.workspaces.get()).maxProtectedUsers ?? 'unlimited'} -> ${seats}`);
  if (bundles)
    console.log(
      `Bundles: ${(await client.subscriptions.get()).bundles?.join(', ')} -> ${bundles.join(', ')}`,
    );
  if (!confirmed(values.apply)) return;

  if (seats) await client.workspaces.update({ maxProtectedUsers: Number(seats) });
  if (needed) await client.subscriptions.replace({ modules: needed.modules, bundles });
  console.log('Changed.');
});

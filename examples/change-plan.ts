// Changes a customer's seats and bundles. To downgrade, use the command baseline with --other-bundles remove.
// The rules of the channels above a customer can limit the bundles on offer.
import type { Bundle } from 'workspace-security-sdk';
import { onMock, run } from './support/connect.js';

await run(async (msp) => {
  const customer = msp.forWorkspace('customer-4');
  const bundles: Bundle[] = ['coroComplete'];
  // This bills. Name your own customer above before you remove this line.
  if (!onMock) return console.log('Nothing was changed.');

  await customer.workspaces.update({ maxProtectedUsers: 120 });
  await customer.subscriptions.update({ bundles });

  console.log('Seats:', (await customer.workspaces.get()).maxProtectedUsers);
  console.log('Bundles:', (await customer.subscriptions.get()).bundles?.join(', '));
});

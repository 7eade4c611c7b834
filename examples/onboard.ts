// Sets up a new customer. A second run finds the workspace by its domain, and has nothing to change.
//   npx tsx examples/onboard.ts
import { applyCustomerPlan, planCustomers } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { fail, onMock, run } from './support/connect.js';

await run(async (msp) => {
  const store = fileStore('state');
  const desired = {
    // Your own admins inherit their rights in every customer, so they need no invitation.
    baseline: { bundles: ['coroEssentials'], notificationsLevel: 'parent' },
    customers: [
      { domain: 'acme.example', companyName: 'Acme', adminEmail: 'it@acme.example', subscribed: true },
    ],
  } as const;
  const plan = await planCustomers(msp, desired, { store });
  console.log(String(plan));
  // Applying bills and grants admin rights. State your own customer above before you remove this line.
  if (!onMock) return console.log('\nNothing was changed.');

  const { ok, results } = await applyCustomerPlan(msp, plan, { store });
  for (const { change, status, message = '' } of results) console.log(change.action, status, message);
  if (!ok) fail('Not everything was done.');
});

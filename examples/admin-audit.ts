// Every administrator of every workspace, marking those from another domain and invitations still open.
// Your own admins inherit their rights in every customer, whether or not its list shows them.
import { listAcross } from 'workspace-security-sdk/msp';
import { fail, run } from './support/connect.js';

await run(async (msp) => {
  const admins = listAcross(msp, (customer) => customer.portalUsers.list(), { onError: fail });
  for await (const { workspace, record } of admins) {
    const email = record.email?.toLowerCase() ?? record.id;
    const isOutsider = !email.endsWith(`@${workspace.domain?.toLowerCase()}`);
    const isInvited = workspace.pendingAdminEmails?.some((pending) => pending.toLowerCase() === email);
    const marks = `${isOutsider ? ' [outside domain]' : ''}${isInvited ? ' [invitation open]' : ''}`;
    console.log(`${workspace.displayName}: ${email}${marks}`);
  }
});

// Every administrator of every workspace, marking those from another domain and invitations still open.
import { mapWorkspaces } from 'workspace-security-sdk/msp';
import { reportFailures, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

await run(
  async (msp) => {
    const result = await mapWorkspaces(msp, (client) => client.portalUsers.list().toArray(), {
      onProgress,
    });

    for (const { workspace, value: admins } of reportFailures(result)) {
      const pending = workspace.pendingAdminEmails?.map((email) => email.toLowerCase()) ?? [];
      for (const admin of admins) {
        const email = admin.email?.toLowerCase() ?? admin.id;
        const isOutsider = !email.endsWith(`@${workspace.domain?.toLowerCase()}`);
        const marks = [isOutsider && 'outside domain', pending.includes(email) && 'invitation open'].filter(
          Boolean,
        );
        console.log(`${workspace.displayName}: ${email}${marks.length > 0 ? ` [${marks.join(', ')}]` : ''}`);
      }
    }
  },
  { readOnly: true },
);

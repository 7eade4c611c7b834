// The audit log of every workspace below yours, as JSON lines on standard output.
//   npx tsx examples/audit-log-export.ts > audit.jsonl
import { mapWorkspaces } from 'workspace-security-sdk/msp';
import { reportFailures, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

await run(
  async (msp) => {
    const result = await mapWorkspaces(
      msp,
      async (client, { id }) => {
        for await (const { items } of client.auditLogs.search().pages()) {
          const lines = items.map((record) => `${JSON.stringify({ workspaceId: id, record })}\n`).join('');
          // Waiting for the write lets a slow pipe slow the reads, so that memory stays flat.
          await new Promise((resolve) => process.stdout.write(lines, resolve));
        }
      },
      { onProgress },
    );
    reportFailures(result);
  },
  { readOnly: true },
);

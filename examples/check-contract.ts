// Checks whether your tenant answers as the SDK expects. It only reads, and its report is safe to share.
import { checkContract } from 'workspace-security-sdk/diagnostics';
import { run } from './support/connect.js';

await run(
  async (client) => {
    const report = await checkContract(client);
    console.log(String(report));
    if (!report.ok) process.exitCode = 1;
  },
  { readOnly: true },
);

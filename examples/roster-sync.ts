// Brings one customer's protected users in line with a roster file.
//   npx tsx examples/roster-sync.ts --workspace ID --file roster.csv [--unprotect-missing] [--apply]
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { applyUserSync, formatUserSyncPlan, parseRoster, planUserSync } from 'workspace-security-sdk/msp';
import { confirmed, fail, required, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

await run(
  async (msp) => {
    const { values } = parseArgs({
      options: {
        workspace: { type: 'string' },
        file: { type: 'string' },
        'unprotect-missing': { type: 'boolean' },
        apply: { type: 'boolean' },
      },
    });
    const client = msp.forWorkspace(required('--workspace', values.workspace, 'customer-1'));
    const file = required('--file', values.file, fileURLToPath(new URL('roster.csv', import.meta.url)));

    const { users } = parseRoster(await readFile(file));
    const plan = await planUserSync(client, users, { unprotectMissing: values['unprotect-missing'] });
    console.log(formatUserSyncPlan(plan));
    if (!confirmed(values.apply)) return;

    const { ok, results } = await applyUserSync(client, plan, { onProgress });
    for (const { action, email, status, error } of results) {
      console.log(`${status}: ${action} ${email}${error instanceof Error ? ` (${error.message})` : ''}`);
    }
    if (!ok) fail('Not every change was made. It is safe to run this again.');
  },
  { mock: { usersPerCustomer: 5 } },
);

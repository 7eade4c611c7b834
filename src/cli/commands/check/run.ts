import { checkContract } from '../../../diagnostics/index.js';
import { AuthenticationError } from '../../../index.js';
import type { Session } from '../../session.js';

const COLUMNS = ['operation', 'status', 'paging', 'differences', 'unknownFields', 'note'];

export async function run({ client, signal, messages, results }: Session): Promise<void> {
  // The report holds no error messages, so this call is what explains bad credentials.
  await client.workspaces.get({ signal }).catch((error: unknown) => {
    if (error instanceof AuthenticationError) throw error;
  });
  const report = await checkContract(client, { signal });
  if (!report.ok)
    messages.fail('The check did not pass. Its results hold no data, so they are safe to share.');
  await (results.takesText ? results.text(`${report}\n`) : results.write(report.operations, COLUMNS));
}

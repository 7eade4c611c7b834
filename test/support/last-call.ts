// Leaves every kind of wait behind, each far longer than a test. The process must still exit by itself.
import { SecurityApiClient } from 'workspace-security-sdk';

const client = SecurityApiClient.fromEnv({ timeoutMs: 600_000, tokenStore: new Map() });
for await (const user of client.users.list({ pageSize: 10 })) if (user.email.startsWith('user11@')) break;

for (const resource of [client.devices, client.tickets]) {
  const controller = new AbortController();
  setTimeout(() => controller.abort('aborted'), 300);
  const list = resource.list({}, { signal: controller.signal });
  console.log(await list.count().catch((reason) => reason));
}

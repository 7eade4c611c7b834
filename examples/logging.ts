// A JSON log line for each reply, retry and pause, and the time spent in each operation.
import type { ClientEvent } from 'workspace-security-sdk';
import { run } from './support/connect.js';

const totalMs = new Map<string, number>();

function onEvent(event: ClientEvent): void {
  if (event.type !== 'request') console.log(JSON.stringify(event));
  if (event.type === 'response')
    totalMs.set(event.operation, (totalMs.get(event.operation) ?? 0) + event.durationMs);
}

await run(
  async (msp) => {
    await msp.workspaces.get();
    await msp.workspaces.search().count();
    for (const [operation, ms] of totalMs) console.log(`${operation}: ${ms.toFixed(1)} ms`);
  },
  { onEvent, readOnly: true, mock: { rateLimit: { limit: 1 } } },
);

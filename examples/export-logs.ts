// Appends the audit records that are new since the last run to audit.jsonl. Its checkpoints are kept in ./state.
import { appendFileSync } from 'node:fs';
import { exportNew } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { fail, run } from './support/connect.js';

await run(async (msp) => {
  const { exported, results } = await exportNew(msp, {
    list: 'auditLogs',
    store: fileStore('state'),
    destination: 'audit.jsonl',
    // The checkpoint moves only after this resolves, so a crash repeats a batch and loses none.
    write: (batch) =>
      appendFileSync('audit.jsonl', batch.map((each) => `${JSON.stringify(each)}\n`).join(''), {
        flush: true,
      }),
  });
  console.log(`${exported} new records`);
  for (const { workspace, status, error } of results) {
    if (status !== 'done')
      fail(error ?? new Error(`${workspace.id}: another export is still running. Try again later.`));
  }
});

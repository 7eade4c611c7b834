// Scans every device once. If it is stopped, a second run does the rest. Its record is in ./state.
import { actOnDevices, listDevices } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { fail, onMock, run } from './support/connect.js';

const scan = { action: 'malwareScan', value: 'start' } as const;

await run(async (msp) => {
  const { ok, results, error } = await actOnDevices(msp, listDevices(msp), scan, {
    store: fileStore('state'),
    job: 'first-scan',
    dryRun: !onMock, // Remove this line to scan real devices.
  });
  for (const { record, status } of results) console.log(record.hostname, status);
  if (!ok) fail(error ?? 'Not every device was scanned.');
});

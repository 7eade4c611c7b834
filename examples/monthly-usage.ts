// A month's usage for each customer, as CSV on standard output. The default is last month.
//   npx tsx examples/monthly-usage.ts --month 2026-11 --time-zone Europe/Berlin --peak > usage.csv
import { parseArgs } from 'node:util';
import { toCsv, usageReport } from 'workspace-security-sdk/msp';
import { fail, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

await run(
  async (msp) => {
    const lastMonth = new Date(new Date().setUTCDate(0)).toISOString().slice(0, 7);
    const { values } = parseArgs({
      options: { month: { type: 'string' }, 'time-zone': { type: 'string' }, peak: { type: 'boolean' } },
    });

    const { rows } = await usageReport(msp, {
      month: values.month ?? lastMonth,
      timeZone: values['time-zone'],
      pick: values.peak ? 'peak' : 'last',
      onProgress,
    });
    process.stdout.write(toCsv(rows));
    for (const row of rows) if (row.status === 'failed') fail(row.error);
  },
  { readOnly: true },
);

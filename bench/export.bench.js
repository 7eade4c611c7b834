// What a feed costs, and whether it grows in step with the customers and with a log.
import { here, inChild, interleave, show, target } from './harness.js';

function exportOf(args) {
  const { wrong, ...figures } = inChild('--expose-gc', here('export-worker.js'), ...args.map(String));
  if (wrong !== 0) throw new Error(`An export lost or repeated ${Math.abs(wrong)} records.`);
  return figures;
}

async function growth(title, what, sizes) {
  const results = await interleave(3, sizes, exportOf);
  show(`A first and an idle export of ${title}`, results);
  const [small, large] = Object.values(results);
  for (const figure of ['ms', 'idleMs', 'heldMB'])
    target(
      `times the ${figure} for ten times the ${what} (at most 13)`,
      large[figure] / small[figure],
      (x) => x <= 13,
    );
}

export const exportCustomers = () =>
  growth('customers with 40 audit records each', 'customers', { 400: [400, 40], '4,000': [4000, 40] });

export const exportLongLog = () =>
  growth('one long audit log', 'records', { '20,000': [0, 20_000], '200,000': [0, 200_000] });

export async function exportHourly() {
  const days = (order) => [0, 5000, 8 * 24, order];
  const results = await interleave(
    1,
    { 'oldest first': days('oldest'), 'newest first': days('newest') },
    exportOf,
  );
  show('Hourly exports of an audit log of 5,000 records, on the worst of eight days', results);
  const worst = (figure) => Math.max(...Object.values(results).map((each) => each[figure]));
  target('requests a run, averaged over a day (at most 3)', worst('requestsARun'), (x) => x <= 3);
  target('bytes of checkpoint for each record (at most 20)', worst('bytesARecord'), (x) => x <= 20);
}

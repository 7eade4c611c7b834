import { type DesiredCustomers, parseCustomers } from '../../../msp/index.js';
import { BadInput, withFileName } from '../../errors.js';
import type { FileFlags } from '../../flags/shared.js';
import type { Surroundings } from '../../session.js';

/** Reads one desired state from its files, such as a baseline in JSON and a CSV of customers. */
export async function readBaseline(
  { files, env, messages }: Surroundings,
  paths: string[],
  flags: FileFlags,
): Promise<DesiredCustomers> {
  const joined: DesiredCustomers = {};
  for (const file of paths) {
    // Beside a spreadsheet's CSV, the encoding is meant for that file.
    const { encoding, delimiter }: FileFlags = paths.length > 1 && /\.json$/i.test(file) ? {} : flags;
    const onRead = (reading: unknown): void => messages.tell(`${file}: ${reading}`);
    const { baseline, self, customers } = await withFileName(file, async () =>
      parseCustomers(await files.readTable(file, flags), { encoding, delimiter, env, onRead }),
    );
    if ((baseline && joined.baseline) || (self && joined.self))
      throw new BadInput(
        `${file} states ${baseline && joined.baseline ? 'baseline' : 'self'} a second time. Keep it in one file.`,
      );
    joined.baseline ??= baseline;
    joined.self ??= self;
    if (customers) joined.customers = [...(joined.customers ?? []), ...customers];
  }
  return joined;
}

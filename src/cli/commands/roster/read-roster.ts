import { parseRoster, type Roster } from '../../../msp/index.js';
import { withFileName } from '../../errors.js';
import type { Surroundings } from '../../session.js';
import type { Flags } from './flags.js';

/** Reads a roster, and prints how it was read and whom it left out. */
export async function readRoster(
  { files, messages }: Surroundings,
  file: string,
  flags: Flags,
): Promise<Roster> {
  const { emailColumn, statusColumn, headerLine, skipInvalid, dateOrder, encoding, delimiter } = flags;
  const tell = (text: unknown): void => messages.tell(`${file}: ${text}`);
  const options = {
    ...{ emailColumn, statusColumn, headerLine, skipInvalid, dateOrder, encoding, delimiter },
    activeOnly: !flags.includeInactive,
    countStatuses: flags.countStatus,
    skipStatuses: flags.skipStatus,
    onRead: tell,
  };
  const table = await files.readTable(file, flags);
  const roster = await withFileName(file, () => parseRoster(table, options));

  for (const { line, email, reason } of flags.includeInactive ? [] : roster.inactive)
    tell(`line ${line}: left out as ${reason}: ${email || 'no address'}`);
  for (const { email, unknownStatuses = [] } of roster.users)
    for (const { value } of unknownStatuses) tell(`left as is, for "${value}": ${email}`);
  for (const { line, text } of roster.ignored)
    tell(`line ${line}: not read, and could be a person: ${text || 'no address'}`);
  return roster;
}

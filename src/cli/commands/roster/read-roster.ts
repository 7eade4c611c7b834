import { parseRoster, type Roster } from '../../../msp/index.js';
import { withFileName } from '../../errors.js';
import type { Surroundings } from '../../session.js';
import type { Flags } from './flags.js';
import { readingOptions } from './reading-options.js';

/** Reads a roster, and prints how it was read and whom it left out. */
export async function readRoster(
  { files, messages }: Surroundings,
  file: string,
  flags: Flags,
): Promise<{ users: Roster['users']; hasUnreadLines: boolean }> {
  const { emailColumn, statusColumn, headerLine, skipInvalid } = flags;
  const activeOnly = !flags.includeInactive;
  const options = readingOptions(messages, file, flags, 'so those people stay active');
  const bytes = await files.readBytes(file);
  const {
    users,
    inactive,
    ignored,
    skipped = [],
  } = await withFileName(file, () =>
    parseRoster(bytes, { activeOnly, emailColumn, statusColumn, headerLine, skipInvalid, ...options }),
  );

  for (const { line, email, reason } of activeOnly ? inactive : [])
    messages.tell(`${file}: line ${line}: left out as ${reason}: ${email || 'no address'}`);
  const unread = [...ignored, ...skipped.map(({ line, value }) => ({ line, text: value }))];
  for (const { line, text } of unread)
    messages.tell(`${file}: line ${line}: not read, and could be a person: ${text || 'no address'}`);
  // Such a person would go without protection, and only --skip-invalid asks for that.
  if (unread.length > 0 && !skipInvalid) {
    const cure =
      'Fix them, or name the header with --header-line. --skip-invalid accepts them, but then nobody is unprotected.';
    messages.fail(`Some lines were not read, and could be people. ${cure}`, file);
  }
  return { users, hasUnreadLines: unread.length > 0 };
}

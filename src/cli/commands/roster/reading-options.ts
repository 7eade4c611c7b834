import type { FileReading } from '../../../msp/index.js';
import { clip } from '../../../schema/validation.js';
import type { FileFlags } from '../../flags/shared.js';
import type { Messages } from '../../output/messages.js';

interface ReadingFlags extends FileFlags {
  countStatus?: string[] | undefined;
  skipStatus?: string[] | undefined;
}

/**
 * The options that rosters and invoices share, with an `onRead` that prints how the file was read.
 * `consequence` says what becomes of a line with an unknown status.
 */
export function readingOptions(messages: Messages, file: string, flags: ReadingFlags, consequence: string) {
  const { encoding, delimiter, countStatus: countStatuses, skipStatus: skipStatuses } = flags;
  function onRead(reading: FileReading): void {
    messages.tell(`${file}: ${reading}`);
    if (reading.unknownValues.length === 0) return;
    const values = reading.unknownValues.map(
      ({ column, value, count }) => `"${clip(value, 80)}" under "${clip(column, 40)}" (${count})`,
    );
    const cure = 'Settle each with --count-status VALUE or --skip-status VALUE.';
    messages.tell(
      `${file}: warning: these values are not known, ${consequence}: ${values.join(', ')}. ${cure}`,
    );
  }
  return { encoding, delimiter, countStatuses, skipStatuses, onRead };
}

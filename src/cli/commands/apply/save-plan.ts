import { MAX_FILE_BYTES } from '../../../table/limits.js';
import { BadInput } from '../../errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import type { Session } from '../../session.js';

/** Does what `--save` asks, if it was given, and names the next step. */
export async function savePlan(
  { files, messages, signal }: Session,
  plan: object,
  { save }: { save?: string },
): Promise<void> {
  // Half a plan must not be saved as a complete one.
  signal.throwIfAborted();
  if (!save) return;
  const text = `${JSON.stringify(plan, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new BadInput(
      'The plan is larger than the 50 MB that apply reads, so nothing was saved or changed. Leave out --save, or plan fewer people or customers at once.',
    );
  await files.write(save, text);
  if (save !== STANDARD_STREAM) messages.tell(`The plan is saved in ${save}, for the command apply.`);
}

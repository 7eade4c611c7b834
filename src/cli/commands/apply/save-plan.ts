import { MAX_FILE_BYTES } from '../../../platform/decode-text.js';
import { BadInput } from '../../errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import type { Session } from '../../session.js';

function refusePastLimit(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new BadInput(
      'The plan is larger than the 50 MB that apply reads, so nothing was saved or changed. Leave out --save, or plan fewer people or customers at once.',
    );
}

function textOf(plan: object): string {
  // Counted on the way, because the whole text of the largest roster's plan would not fit in memory.
  let leastBytes = 0;
  const count = (key: string, value: unknown): unknown => {
    if (typeof value === 'string') leastBytes += key.length + value.length;
    refusePastLimit(leastBytes);
    return value;
  };
  const text = `${JSON.stringify(plan, count, 2)}\n`;
  refusePastLimit(Buffer.byteLength(text));
  return text;
}

/** Does what `--save` asks, if it was given, and names the next step. */
export async function savePlan(
  { files, messages, signal }: Session,
  plan: object,
  { save }: { save?: string },
): Promise<void> {
  // Half a plan must not be saved as a complete one.
  signal.throwIfAborted();
  if (!save) return;
  await files.write(save, textOf(plan));
  if (save !== STANDARD_STREAM) messages.tell(`The plan is saved in ${save}, for the command apply.`);
}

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
  await files.write(save, `${JSON.stringify(plan, null, 2)}\n`);
  if (save !== STANDARD_STREAM) messages.tell(`The plan is saved in ${save}, for the command apply.`);
}

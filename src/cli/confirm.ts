import { createInterface } from 'node:readline/promises';
import { within } from '../async/abort.js';
import type { GlobalFlags } from './flags/global.js';
import type { Host } from './host.js';
import type { Messages } from './output/messages.js';

// A scheduled task can have a console that nobody watches.
const ANSWER_MINUTES = 10;

/** On a terminal, shows the harm that is about to be done, and throws unless the user agrees. */
export async function confirm(
  harm: string,
  { yes }: GlobalFlags,
  host: Host,
  messages: Messages,
): Promise<void> {
  if (yes || !host.stderr.isTTY) return;
  // A file was piped in as `-`, so somebody is watching but cannot answer.
  if (host.stdin.readableEnded && !host.stdin.isTTY)
    throw new Error(`${harm} Nothing was changed. With piped input, add --yes to go ahead.`);
  if (!host.stdin.isTTY) return;
  messages.tell(harm);
  host.stderr.write('Go ahead? [y/N] ');
  // Not in terminal mode, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: host.stdin, terminal: false });
  try {
    const firstLine = lines[Symbol.asyncIterator]()
      .next()
      .then(({ value = '' }): string => value);
    const answer = await within(ANSWER_MINUTES * 60_000, firstLine, () => '', host.signal);
    if (!/^y(es)?$/i.test(answer.trim()))
      throw new Error('Nothing was changed. To go ahead, answer y, or add --yes.');
  } finally {
    lines.close();
  }
}

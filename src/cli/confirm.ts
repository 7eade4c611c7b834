import { createInterface } from 'node:readline/promises';
import { within } from '../async/abort.js';
import type { GlobalFlags } from './flags/global.js';
import type { Host } from './host.js';
import type { Messages } from './output/messages.js';

// A scheduled task can have a console that nobody watches.
const ANSWER_MINUTES = 10;

/** Prints `text` and `prompt`, and gives the answer in lower case. */
export type Ask = (text: string, prompt: string) => Promise<string>;

/** Gives `undefined` if there is no terminal to ask on, or `--yes` says not to. */
export function asker({ yes }: GlobalFlags, host: Host, messages: Messages): Ask | undefined {
  if (yes || !host.stderr.isTTY || !host.stdin.isTTY) return undefined;
  return async (text, prompt) => {
    messages.tell(text);
    host.stderr.write(prompt);
    // Not in terminal mode, so that Ctrl-C stays a signal.
    const lines = createInterface({ input: host.stdin, terminal: false });
    try {
      const firstLine = lines[Symbol.asyncIterator]()
        .next()
        .then(({ value = '' }): string => value);
      return (await within(ANSWER_MINUTES * 60_000, firstLine, () => '', host.signal)).trim().toLowerCase();
    } finally {
      lines.close();
    }
  };
}

/** On a terminal, shows the harm that is about to be done, and throws unless the user agrees. */
export async function confirm(
  harm: string,
  flags: GlobalFlags,
  host: Host,
  messages: Messages,
): Promise<void> {
  // A file was piped in as `-`, so somebody is watching but cannot answer.
  if (!flags.yes && host.stderr.isTTY && host.stdin.readableEnded && !host.stdin.isTTY)
    throw new Error(`${harm} Nothing was changed. With piped input, add --yes to go ahead.`);
  const answer = await asker(flags, host, messages)?.(harm, 'Go ahead? [y/N] ');
  if (answer !== undefined && !/^y(es)?$/.test(answer))
    throw new Error('Nothing was changed. To go ahead, answer y, or add --yes.');
}

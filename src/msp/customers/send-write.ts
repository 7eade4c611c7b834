import { WATCH_CALL, type WatchCall } from '../../async/watch-call.js';
import type { Hold, Journal } from './journal.js';
import type { DueWrite } from './parts/part.js';

export interface Sending {
  name: string;
  lease: Hold;
  /** An earlier apply's claim, which must outlast a refusal of this write. */
  wasClaimed: boolean;
}

interface SendFailure {
  error: unknown;
  mayBeApplied: boolean;
}

/**
 * Sends a write, and records it for exactly as long as it may have reached the service. So a kill leaves no
 * doubt about a write that only waited for the rate limit.
 */
export async function sendWrite(
  { write, fact, isRepeatable }: DueWrite,
  { name, lease, wasClaimed }: Sending,
  { journal, signal }: { journal: Journal; signal?: AbortSignal | undefined },
): Promise<SendFailure | undefined> {
  const wasNoted = fact && (await journal.recall(...fact));
  async function record(): Promise<void> {
    if (!lease.isHeld()) throw new Error('Another apply may have taken this change over. Run again.');
    if (fact) await journal.note(...fact);
    if (!isRepeatable) await journal.claim(name);
  }
  async function erase(): Promise<void> {
    if (!isRepeatable && !wasClaimed) await journal.dropClaim(name);
    if (fact && !wasNoted) await journal.forget(...fact);
  }

  let mayBeApplied = false;
  const hook: WatchCall = {
    [WATCH_CALL]: (call) => ({
      request: (send) => send(),
      async attempt(send) {
        try {
          await record();
          return await send();
        } finally {
          if (call.outcome === 'not_applied') await erase();
        }
      },
      end({ outcome }) {
        mayBeApplied = outcome !== 'not_applied';
      },
    }),
  };
  try {
    await write({ ...hook, stopSignal: signal });
    return undefined;
  } catch (error) {
    return { error, mayBeApplied };
  }
}

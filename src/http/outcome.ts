// The one place that answers "what did it do at the service?".
import type { AddProgress, Outcome } from '../errors/classes.js';
import type { History, Wire } from './stage.js';

/** A refused retry does not undo the attempt before it. */
export function afterAttempt(earlier: Outcome, { sent, status = 0 }: Wire): Outcome {
  if (status >= 200 && status < 300) return 'applied';
  // A 408 may come from a gateway that has passed the request on.
  const wasRefused = status >= 400 && status < 500 && status !== 408;
  return !sent || wasRefused || earlier === 'applied' ? earlier : 'unknown';
}

/** What the writes of one call did, taken together. */
export class Effect {
  /** Set by a call that sends one request for each batch of users. */
  batches: readonly AddProgress['added'][] | undefined;
  readonly #writes: History[] = [];

  track(write: History): void {
    this.#writes.push(write);
  }

  /** The latest reply has a 2xx status, and its body does not bear that out. */
  overrule(outcome: 'unknown' | 'not_applied'): void {
    const write = this.#writes.at(-1);
    if (write?.outcome === 'applied') write.outcome = outcome;
  }

  /** A partial result is `unknown`: it is neither of the outcomes that a caller may act on blindly. */
  get outcome(): Outcome {
    const outcomes = (this.batches ?? this.#writes).map((_, index) => this.#outcomeOf(index));
    return new Set(outcomes).size > 1 ? 'unknown' : (outcomes[0] ?? 'not_applied');
  }

  get progress(): AddProgress | undefined {
    const { batches } = this;
    if (!batches) return undefined;
    const usersThatAre = (outcome: Outcome): AddProgress['added'] =>
      batches.filter((_, index) => this.#outcomeOf(index) === outcome).flat();
    return {
      added: usersThatAre('applied'),
      uncertain: usersThatAre('unknown'),
      notAdded: usersThatAre('not_applied'),
    };
  }

  /** What an error's reader should do about the write, with a leading space. */
  get advice(): string {
    const { progress, outcome, batches = [] } = this;
    if (progress && batches.length > 1) {
      const { added, uncertain, notAdded } = progress;
      return ` Of ${batches.flat().length} users, ${added.length} were added, ${uncertain.length} may have been and ${notAdded.length} were not: see error.progress.`;
    }
    if (outcome === 'applied') return ' The change was made: do not send it again.';
    return outcome === 'unknown' ? ' The change may have been made: check before you send it again.' : '';
  }

  #outcomeOf(index: number): Outcome {
    return this.#writes[index]?.outcome ?? 'not_applied';
  }
}

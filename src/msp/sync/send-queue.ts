/** Halving 200 down to one bad address takes 9 refusals in a row. More than that suggests another cause. */
const SUSPICIOUS_REFUSALS = 10;
/** The 20 refusals that follow are of single users from all over the list, so the cause is not theirs. */
const CONCLUSIVE_REFUSALS = 30;
/** Multiples of the golden ratio fall evenly over a list, however many there are. */
const SPREAD = 0.618_034;

/**
 * Hands out the batches to send. The service refuses an entire batch and does not say for whom, so a refused
 * batch is halved until the bad address stands alone. If it refuses everyone, the queue ends early.
 */
export class SendQueue<Item> {
  readonly #batches: Item[][] = [];
  #refusedInARow = 0;
  #samples = 0;

  constructor(items: Item[], batchSize: number) {
    for (let start = 0; start < items.length; start += batchSize)
      this.#batches.push(items.slice(start, start + batchSize));
  }

  next(): Item[] | undefined {
    if (this.#refusedInARow >= CONCLUSIVE_REFUSALS) return undefined;
    if (this.#refusedInARow < SUSPICIOUS_REFUSALS) return this.#batches.shift();
    // Neighbours in a roster can be bad together, so ask for someone from elsewhere.
    const at = Math.floor(((++this.#samples * SPREAD) % 1) * this.#batches.length);
    const batch = this.#batches[at];
    if (batch?.length === 1) this.#batches.splice(at, 1);
    return batch?.splice(-1);
  }

  accepted(): void {
    this.#refusedInARow = 0;
  }

  refused(): void {
    this.#refusedInARow++;
  }

  retryInHalves(batch: Item[]): void {
    const half = Math.ceil(batch.length / 2);
    this.#batches.unshift(batch.slice(0, half), batch.slice(half));
  }

  /** Those who were never handed out again. */
  remaining(): Item[] {
    return this.#batches.flat();
  }
}

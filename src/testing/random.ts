/** A small seeded generator (Lehmer's), so that the same seed gives the same data everywhere. */
export class Random {
  #state: number;
  #issued = 0;

  constructor(seed: number) {
    this.#state = (Math.abs(Math.imul(seed, 0x9e3779b1)) % 2_147_483_646) + 1;
  }

  /** From `min` to `max`, both included. */
  between(min: number, max: number): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return min + Math.floor((this.#state / 2_147_483_647) * (max - min + 1));
  }

  pick<Items extends readonly unknown[]>(items: Items): Items[number] {
    return items[this.between(0, items.length - 1)];
  }

  /** 24 hex digits. The last eight count up, so no two are equal. */
  id(): string {
    const parts = [this.between(2 ** 28, 2 ** 31), this.between(0, 2 ** 31), ++this.#issued];
    return parts.map((part) => part.toString(16).padStart(8, '0')).join('');
  }
}

interface Link<Item> {
  item: Item;
  previous: Link<Item>;
  next: Link<Item>;
}

/** First in, first out, where any item can leave early. Arrays and sets do one or the other in linear time. */
export class Queue<Item> {
  // The ring's fixed point, which holds no item.
  readonly #ends = {} as Link<Item>;

  constructor() {
    this.#ends.previous = this.#ends.next = this.#ends;
  }

  get first(): Item | undefined {
    return this.#ends.next.item;
  }

  /** Returns the function that removes the item, to be called once. */
  add(item: Item): () => void {
    const link = { item, previous: this.#ends.previous, next: this.#ends };
    link.previous.next = link.next.previous = link;
    return () => {
      link.previous.next = link.next;
      link.next.previous = link.previous;
    };
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let link = this.#ends.next; link !== this.#ends; link = link.next) yield link.item;
  }
}

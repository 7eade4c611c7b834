import { flagFor } from '../errors.js';
import type { Messages } from '../output/messages.js';
import type { Filter } from './filters.js';

/** Applies a run's filters, and collects the warnings about them. */
export class Selection<Item> {
  readonly #filters: Filter<Item>[];
  /** How many records each filter left out because they lack its field. */
  readonly #unjudged = new Map<Filter<Item>, number>();

  constructor(filters: Filter<Item>[]) {
    this.#filters = filters;
  }

  /** A record must pass every filter. */
  takes(item: Item): boolean {
    const verdicts = this.#filters.map((filter) => filter.passes(item));
    if (verdicts.includes(false)) return false;
    const unsure = this.#filters[verdicts.indexOf(undefined)];
    if (unsure) this.#unjudged.set(unsure, (this.#unjudged.get(unsure) ?? 0) + 1);
    return !unsure;
  }

  /** Call it after the last record. A mistaken value is a failure in a run that acts. */
  report(messages: Messages, willAct: boolean): void {
    for (const { text, isMistake } of this.#filters.flatMap((filter) => filter.misses?.() ?? [])) {
      if (willAct && isMistake) messages.fail(text);
      else messages.tell(text);
    }
    for (const [{ flag, field }, count] of this.#unjudged)
      messages.tell(
        `${count} left out, because ${flagFor(flag)} needs ${field}, which the service did not give for them.`,
      );
  }
}

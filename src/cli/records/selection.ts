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

  /** Call it after the last record. In a run that acts, a mistaken value is a failure, and so is a record in doubt. */
  report(messages: Messages, willAct: boolean): void {
    for (const { text, isMistake } of this.#filters.flatMap((filter) => filter.misses?.() ?? [])) {
      if (willAct && isMistake) messages.fail(text);
      else messages.tell(text);
    }
    for (const [{ flag, field, namesRecords }, count] of this.#unjudged) {
      const text = `${count} left out, because ${flagFor(flag)} needs ${field}, which the service did not give for them.`;
      if (willAct && !namesRecords)
        messages.fail(`${text} Look at them with list, and name those that you mean in --from.`);
      else messages.tell(text);
    }
  }
}

import { InputValidationError } from '../index.js';
import type { CustomerIndex } from '../names/customer-index.js';

/** In a run over several tenants, a `--customer` or `--below` need only be in one of them. */
export class SharedLookups {
  readonly #found = new Set<string>();
  readonly #misses = new Map<string, InputValidationError>();

  /** The customer that `text` names in one tenant, if that tenant has it. */
  find<Entry>(index: CustomerIndex<Entry>, text: string): Entry[] {
    const fits = index.matching(text).length > 0;
    if (fits) this.noteFound(text);
    try {
      return [index.find(text)];
    } catch (error) {
      if (fits || !(error instanceof InputValidationError)) throw error;
      if (!this.#misses.has(text)) this.#misses.set(text, error);
      return [];
    }
  }

  noteFound(text: string): void {
    this.#found.add(text);
  }

  /** Call it after the last tenant. A tenant that has none of the list `a,b` reports it as one name. */
  refuseMisses(): void {
    const wasFound = (text: string): boolean => this.#found.has(text.trim());
    for (const [text, error] of this.#misses)
      if (![[text], text.split(','), text.split(' ')].some((parts) => parts.every(wasFound))) throw error;
  }
}

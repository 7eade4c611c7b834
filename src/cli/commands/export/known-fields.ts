import { ifDamaged } from '../../../state/unreadable-entry.js';
import type { Store } from '../../../stores/index.js';
import { valueAt } from '../../output/columns.js';

/**
 * The names in `--fields` that some exported record has had, in this run or an earlier one. One run's few records
 * may all lack a field, as open tickets lack `processedTime`, and that does not make its name wrong.
 */
export class KnownFields {
  readonly #store: Store;
  readonly #list: string;
  readonly #unknown: Set<string>;

  private constructor(store: Store, list: string, fields: string[]) {
    this.#store = store;
    this.#list = list;
    this.#unknown = new Set(fields);
  }

  static async recall(store: Store, list: string, fields: string[]): Promise<KnownFields> {
    const known = new KnownFields(store, list, fields);
    for (const field of fields)
      if (await store.get(known.#key(field)).catch(ifDamaged(undefined))) known.#unknown.delete(field);
    return known;
  }

  has(field: string): boolean {
    return !this.#unknown.has(field);
  }

  async learnFrom(records: readonly object[]): Promise<void> {
    for (const field of this.#unknown)
      if (records.some((record) => valueAt(record, field) !== undefined)) {
        this.#unknown.delete(field);
        await this.#store.set(this.#key(field), { version: 1 });
      }
  }

  // Stored data. Only the entry's presence counts.
  #key(field: string): string {
    return `export-field:${this.#list}:${encodeURIComponent(field)}`;
  }
}

import * as z from 'zod';
import { InputValidationError } from '../../errors/classes.js';
import { joinWords, words, wordsOf } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { callback, strictObject } from '../../schema/validation.js';
import { listAcross, listAcrossShape, type WorkspaceRecord } from '../workspaces/list-across.js';
import { type Filter, type FilterWarning, MissedRecordsError, Selection } from './filter.js';

/** The options that every filtered list takes. */
export const listShape = {
  ...listAcrossShape,
  /**
   * Called at the end for each filter that fitted nothing or could not judge a record. Without it, the loop ends by
   * throwing if records that you meant may be left out.
   */
  onWarning: z.optional(callback<(warning: FilterWarning) => void>()),
};
const ListOptions = strictObject(listShape);

/** Records of many workspaces, for `for await` or an action. Each loop over it reads the lists again. */
export interface RecordList<Item> extends AsyncIterable<WorkspaceRecord<Item>> {
  toArray(): Promise<WorkspaceRecord<Item>[]>;
  /** After a loop: how the reading of each workspace went, by its id. A job stays unfinished until all were read. */
  readonly coverage: ReadonlyMap<string, 'read' | 'failed'>;
}

interface Source<Item> {
  operation: string;
  open(client: SecurityApiClient, options: { signal: AbortSignal }): AsyncIterable<Item>;
  /** New for each reading, since a filter remembers what it has seen. */
  filters(): (Filter<Item> | undefined)[];
}

export function recordList<Item>(
  client: SecurityApiClient,
  { onWarning, onError, ...options }: z.output<typeof ListOptions>,
  { operation, open, filters }: Source<Item>,
): RecordList<Item> {
  const coverage = new Map<string, 'read' | 'failed'>();
  async function* read(): AsyncGenerator<WorkspaceRecord<Item>> {
    const selection = new Selection(filters());
    const errors: unknown[] = [];
    coverage.clear();
    const all = listAcross(
      client,
      (customer, { id }, call) => {
        coverage.set(id, 'read');
        return open(customer, call);
      },
      {
        ...options,
        onError(error, failure) {
          coverage.set(failure.workspace.id, 'failed');
          return onError ? onError(error, failure) : void errors.push(error);
        },
      },
    );
    for await (const listed of all) if (selection.takes(listed.workspace.id, listed.record)) yield listed;
    if (errors.length > 0) throw errors[0];

    const warnings = selection.warnings();
    for (const warning of warnings) onWarning?.(warning);
    const misses = warnings.filter(({ mayMissRecords }) => mayMissRecords);
    if (onWarning || misses.length === 0) return;
    const issues = misses.map(({ option, message }) => ({ path: [option], message }));
    throw new MissedRecordsError(words`${operation}: ${joinWords(misses.map(wordsOf), ' ')}`, {
      operation,
      issues,
    });
  }
  return {
    [Symbol.asyncIterator]: read,
    coverage,
    async toArray() {
      const records: WorkspaceRecord<Item>[] = [];
      for await (const listed of read()) records.push(listed);
      // An action that is given the array must still know what it lacks.
      return Object.defineProperty(records, 'coverage', { value: new Map(coverage) });
    },
  };
}

/**
 * Reads what an action was given to its end, since acting can shift a list's pages. A list that ends with an error
 * keeps the records that it gave, unless a filter was wrong.
 */
export async function readToEnd<Entry>(
  list: Iterable<Entry> | AsyncIterable<Entry>,
): Promise<{ records: Entry[]; error?: unknown }> {
  const records: Entry[] = [];
  try {
    for await (const listed of list) records.push(listed);
    return { records };
  } catch (error) {
    if (error instanceof InputValidationError && !(error instanceof MissedRecordsError)) throw error;
    return { records, error };
  }
}

import { InputValidationError } from '../../errors/classes.js';
import { type Message, optionName, withWords, words } from '../../errors/words.js';

/** Something that a list's filters could not settle. */
export interface FilterWarning {
  /** The filter, such as `hostname`. */
  option: string;
  message: string;
  /** Whether records that you meant may be left out. An action on such a list is not `ok`. */
  mayMissRecords: boolean;
}

export const warning = (option: string, text: Message, mayMissRecords: boolean): FilterWarning =>
  withWords({ option, message: String(text), mayMissRecords }, text);

/** Ends a list that may have left out records. Those that it gave are right, so an action can still take them. */
export class MissedRecordsError extends InputValidationError {}

/** What one option asks of a record. */
export interface Filter<Item> {
  option: string;
  /** The field that it needs. */
  field: string;
  /** Whether it asks for records by their complete names. Once they are found, no other record is in doubt. */
  namesRecords?: boolean;
  /** `undefined` if the record lacks the field, or its value cannot be read. */
  passes(item: Item): boolean | undefined;
  /** Called after the last record, with how many were taken in each workspace. */
  warnings?(takenByWorkspace: number[]): FilterWarning[];
}

export const ifGiven = <Item>(value: unknown, filter: Filter<Item>): Filter<Item> | undefined =>
  value === undefined ? undefined : filter;

export const ifPresent = <Value>(
  value: Value | null | undefined,
  test: (value: Value) => boolean,
): boolean | undefined => (value === null || value === undefined ? undefined : test(value));

/** Applies filters to the records of one reading. */
export class Selection<Item> {
  readonly #filters: Filter<Item>[];
  /** How many records each filter left out because they lack its field. */
  readonly #unjudged = new Map<Filter<Item>, number>();
  readonly #takenByWorkspace = new Map<string, number>();

  constructor(filters: (Filter<Item> | undefined)[]) {
    this.#filters = filters.filter((filter) => filter !== undefined);
  }

  /** A record must pass every filter. */
  takes(workspaceId: string, item: Item): boolean {
    const verdicts = this.#filters.map((filter) => filter.passes(item));
    if (verdicts.includes(false)) return false;
    const unsure = this.#filters[verdicts.indexOf(undefined)];
    if (unsure) this.#unjudged.set(unsure, (this.#unjudged.get(unsure) ?? 0) + 1);
    else this.#takenByWorkspace.set(workspaceId, (this.#takenByWorkspace.get(workspaceId) ?? 0) + 1);
    return !unsure;
  }

  /** Call it after the last record. */
  warnings(): FilterWarning[] {
    const taken = [...this.#takenByWorkspace.values()];
    const unjudged = [...this.#unjudged].map(([{ option, field, namesRecords }, count]) => {
      const text = words`${count} left out, because ${optionName(option)} needs ${field}, which the service did not give for them. List them without that filter.`;
      return warning(option, text, !namesRecords);
    });
    return [...this.#filters.flatMap((filter) => filter.warnings?.(taken) ?? []), ...unjudged];
  }
}

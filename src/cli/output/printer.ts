import { MAX_ROWS, moreThan } from '../../table/limits.js';
import type { Format, GlobalFlags } from '../flags/global.js';
import { type Columns, valueAt } from './columns.js';
import { csvText } from './csv.js';
import { type Destination, OutputFailed } from './destination.js';
import { escapeLine } from './escape.js';
import type { Messages } from './messages.js';
import { Table } from './table.js';

export type OutputFlags = Pick<GlobalFlags, 'fields' | 'sort' | 'csvDelimiter'> & { format: Format };

/** What a table, a CSV and a workbook show. With `csvHasEveryField`, write all the records at once. */
export interface Layout {
  columns: Columns;
  csvHasEveryField?: boolean;
  /** The least width of a table's columns. */
  widths?: Record<string, number>;
}

/** Turns one list of records into the chosen format, part by part. */
export class Printer {
  hasBegun = false;
  hasFailed = false;
  readonly #destination: Destination;
  readonly #flags: OutputFlags;
  readonly #messages: Messages;
  readonly #table = new Table();
  /** A workbook can only be written whole. */
  #sheet: { records: object[]; columns: Columns | undefined } | undefined;
  #count = 0;
  #isList = true;
  #failure: unknown;

  constructor(destination: Destination, flags: OutputFlags, messages: Messages) {
    this.#destination = destination;
    this.#flags = flags;
    this.#messages = messages;
  }

  async print(records: readonly object[], layout: Layout): Promise<void> {
    const { format, fields } = this.#flags;
    const columns = fields ?? (layout.csvHasEveryField && records.length > 0 ? undefined : layout.columns);
    if (format === 'xlsx') return this.#hold(records, columns);
    const text = this.#render(format, records, layout);
    this.#count += records.length;
    return this.#send(text);
  }

  /** Prints text in place of a list. */
  printText(text: string): Promise<void> {
    this.#isList = false;
    return this.#send(text);
  }

  async endList(): Promise<void> {
    if (this.#isList && this.#flags.format === 'json') await this.#send(this.#count === 0 ? '[]\n' : '\n]\n');
    if (this.#flags.format !== 'xlsx' || (!this.#sheet && !this.#messages.isSuccess)) return;
    const { workbookBytes } = await import('./xlsx.js');
    await this.#send(await workbookBytes(this.#sheet?.records ?? [], this.#sheet?.columns));
  }

  #hold(records: readonly object[], columns: Columns | undefined): void {
    this.#sheet ??= { records: [], columns };
    if (this.#sheet.records.length + records.length >= MAX_ROWS)
      throw new OutputFailed(`The workbook would have ${moreThan(MAX_ROWS, 'rows')}. Use --format csv.`);
    for (const record of records) this.#sheet.records.push(record);
  }

  #render(
    format: Exclude<Format, 'xlsx'>,
    records: readonly object[],
    { columns, csvHasEveryField, widths }: Layout,
  ): string {
    const { fields, csvDelimiter } = this.#flags;
    const withHeader = !this.hasBegun && !this.#destination.hasHeader;
    const chosen = (record: object): object =>
      fields ? Object.fromEntries(fields.map((field) => [field, valueAt(record, field) ?? null])) : record;
    const json = (record: object): string => escapeLine(JSON.stringify(chosen(record)));
    switch (format) {
      case 'jsonl':
        return records.map((record) => `${json(record)}\n`).join('');
      case 'json':
        return records.map((record, at) => `${this.#count + at === 0 ? '[' : ','}\n${json(record)}`).join('');
      case 'table':
        return this.#table.lines(records, fields ?? columns, withHeader, widths);
      case 'csv': {
        const csv = csvText(records, fields ?? (csvHasEveryField ? undefined : columns), csvDelimiter);
        return withHeader ? csv : csv.slice(csv.indexOf('\n') + 1);
      }
    }
  }

  async #send(content: string | Uint8Array): Promise<void> {
    if (!content) return;
    // Later writes would fail only because the first did.
    if (this.hasFailed) throw this.#failure;
    this.hasBegun = true;
    if (this.#destination.isTerminal) this.#messages.clearProgress();
    await this.#destination.write(content).catch((error: unknown) => {
      this.hasFailed = true;
      this.#failure ??= error;
      throw this.#failure;
    });
  }
}

import { MAX_ROWS, moreThan } from '../../table/limits.js';
import type { Format, GlobalFlags } from '../flags/global.js';
import { type Columns, sortedBy, valueAt } from './columns.js';
import { csvText } from './csv.js';
import { type Destination, OutputFailed } from './destination.js';
import { escapeLine } from './escape.js';
import type { Messages } from './messages.js';
import { Table } from './table.js';

type OutputFlags = Pick<GlobalFlags, 'fields' | 'sort' | 'csvDelimiter'> & { format: Format };

/** What a table, a CSV and a workbook show. With `csvHasEveryField`, write all the records at once. */
export interface Layout {
  columns: Columns;
  csvHasEveryField?: boolean;
  /** The least width of a table's columns. */
  widths?: Record<string, number>;
}

/** Prints one list of records in the chosen format, part by part, with `--fields` and `--sort` applied. */
export class Printer {
  hasBegun = false;
  readonly #messages: Messages;
  readonly #table = new Table();
  /** The names in `--fields` and `--sort` that no record has had yet. */
  readonly #unseen: Set<string>;
  /** The first record's fields, to suggest in their place. */
  #known: string[] | undefined;
  /** Under `--sort`, and for a workbook, nothing is printed until the end. */
  #held: { records: object[]; layout: Layout } | undefined;
  #isList = true;
  #failure: unknown;
  #ended: Promise<void> | undefined;

  constructor(
    readonly destination: Destination,
    readonly flags: OutputFlags,
    messages: Messages,
  ) {
    this.#messages = messages;
    this.#unseen = new Set([flags.fields ?? [], flags.sort?.replace(/^-/, '') ?? []].flat());
  }

  async add(records: readonly object[], layout: Layout): Promise<void> {
    this.#known ??= records[0] && Object.keys(records[0]);
    for (const field of this.#unseen)
      if (layout.columns.includes(field) || records.some((record) => valueAt(record, field) !== undefined))
        this.#unseen.delete(field);

    const isWorkbook = this.flags.format === 'xlsx';
    if (!isWorkbook && !this.flags.sort) return this.#send(this.#render(records, layout));
    this.#held ??= { records: [], layout };
    if (isWorkbook && this.#held.records.length + records.length >= MAX_ROWS)
      throw new OutputFailed(`The workbook would have ${moreThan(MAX_ROWS, 'rows')}. Use --format csv.`);
    for (const record of records) this.#held.records.push(record);
  }

  /** Prints text in place of a list. */
  printText(text: string): Promise<void> {
    this.#isList = false;
    return this.#send(text);
  }

  end(): Promise<void> {
    this.#ended ??= this.#finish();
    return this.#ended;
  }

  async #finish(): Promise<void> {
    const { format, sort } = this.flags;
    this.#reportUnseen();
    let isWritten = false;
    try {
      // A run that gave no records still owes a workbook, unless it failed.
      if (format === 'xlsx' && this.#messages.isSuccess)
        this.#held ??= { records: [], layout: { columns: [] } };
      if (this.#held) {
        const { records, layout } = this.#held;
        await this.#send(this.#render(sort ? sortedBy(records, sort) : records, layout));
      }
      if (this.#isList && format === 'json') await this.#send(this.hasBegun ? '\n]\n' : '[]\n');
      isWritten = !this.#failure;
    } finally {
      const note = await this.destination.close(isWritten && this.#messages.isSuccess);
      if (note) this.#messages.tell(note);
    }
  }

  /** A nested field is often only in some records, such as an email's subject, so a list may rightly lack it. */
  #reportUnseen(): void {
    if (!this.#known) return;
    for (const field of this.#unseen) {
      const [outer = '', inner] = field.split('.');
      if (inner && this.#known.includes(outer)) this.#messages.tell(`No record has the field ${field}.`);
      else this.#messages.fail(`No record has the field ${field}. Choose from ${this.#known.join(', ')}.`);
    }
  }

  #render(records: readonly object[], layout: Layout): string | Promise<Uint8Array> {
    const { format, fields, csvDelimiter } = this.flags;
    const isFirst = !this.hasBegun;
    const withHeader = isFirst && !this.destination.hasHeader;
    const columns = fields ?? (layout.csvHasEveryField ? undefined : layout.columns);
    const chosen = (record: object): object =>
      fields ? Object.fromEntries(fields.map((field) => [field, valueAt(record, field) ?? null])) : record;
    const json = (record: object): string => escapeLine(JSON.stringify(chosen(record)));
    switch (format) {
      case 'jsonl':
        return records.map((record) => `${json(record)}\n`).join('');
      case 'json':
        return records.map((record, at) => `${isFirst && at === 0 ? '[' : ','}\n${json(record)}`).join('');
      case 'table':
        return this.#table.lines(records, fields ?? layout.columns, withHeader, layout.widths);
      case 'csv': {
        const csv = csvText(records, columns, csvDelimiter);
        return withHeader ? csv : csv.slice(csv.indexOf('\n') + 1);
      }
      case 'xlsx':
        return import('./xlsx.js').then(({ workbookBytes }) =>
          workbookBytes(records, columns ?? (records.length > 0 ? undefined : layout.columns)),
        );
    }
  }

  async #send(content: string | Promise<Uint8Array>): Promise<void> {
    if (!content) return;
    // Later writes would fail only because the first did.
    if (this.#failure) throw this.#failure;
    this.hasBegun = true;
    if (this.destination.isTerminal) this.#messages.clearProgress();
    await this.destination
      .write(typeof content === 'string' ? content : await content)
      .catch((error: unknown) => {
        this.#failure ??= error;
        throw this.#failure;
      });
  }
}

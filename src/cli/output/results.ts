import type { Format } from '../flags/global.js';
import type { Columns } from './columns.js';
import { escapeLines } from './escape.js';
import { type Layout, Printer } from './printer.js';

/** How many records of a stream are printed at a time. The first of them set a table's widths. */
const PART_SIZE = 200;

/** Where a command puts its results. The tenants of a run share one list, in which each record names its tenant. */
export class Results {
  readonly #printer: Printer;
  readonly #tenant: string | undefined;

  private constructor(printer: Printer, tenant?: string) {
    this.#printer = printer;
    this.#tenant = tenant;
  }

  static to(...output: ConstructorParameters<typeof Printer>): Results {
    return new Results(new Printer(...output));
  }

  ofTenant(tenant: string): Results {
    return new Results(this.#printer, tenant);
  }

  get format(): Format {
    return this.#printer.flags.format;
  }

  get isTerminal(): boolean {
    return this.#printer.destination.isTerminal === true;
  }

  get hasBegun(): boolean {
    return this.#printer.hasBegun;
  }

  /** Whether a command may print text for people in place of its table. */
  get takesText(): boolean {
    const { format, fields, sort } = this.#printer.flags;
    return format === 'table' && !fields && !sort && this.#tenant === undefined;
  }

  /** Adds records to the list. Except under `--sort` or for a workbook, it resolves when the destination has them. */
  write(records: readonly object[], columns: Columns, options: Omit<Layout, 'columns'> = {}): Promise<void> {
    const tenant = this.#tenant;
    if (tenant === undefined) return this.#printer.add(records, { ...options, columns });
    const named = records.map((record) => ({ tenant, ...record }));
    return this.#printer.add(named, { ...options, columns: ['tenant', ...columns] });
  }

  /** Prints a long list as it comes. If the list fails, what came before is still printed. */
  async stream(records: AsyncIterable<object>, columns: Columns): Promise<void> {
    const part: object[] = [];
    try {
      for await (const record of records)
        if (part.push(record) === PART_SIZE) await this.write(part.splice(0), columns);
    } finally {
      await this.write(part, columns);
    }
  }

  /** Prints text in place of records. */
  text(text: string): Promise<void> {
    return this.#printer.printText(escapeLines(text));
  }

  /** Completes the output. The runner calls it, unless a command needs to know that it worked. */
  end(): Promise<void> {
    return this.#printer.end();
  }
}

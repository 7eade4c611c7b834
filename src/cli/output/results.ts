import type { Format } from '../flags/global.js';
import { type Columns, sortedBy, valueAt } from './columns.js';
import type { Destination } from './destination.js';
import { escapeLines } from './escape.js';
import type { Messages } from './messages.js';
import { type Layout, type OutputFlags, Printer } from './printer.js';

/** How many records of a stream are printed at a time. The first of them set a table's widths. */
const PART_SIZE = 200;

/** What the tenants of one run share. */
interface List {
  destination: Destination;
  flags: OutputFlags;
  messages: Messages;
  printer: Printer;
  /** Under `--sort`, nothing is printed until the end. */
  held?: { records: object[]; layout: Layout };
  /** The names in `--fields` and `--sort` that no record has had yet. */
  unseen: Set<string>;
  /** The first record's fields, to suggest in their place. */
  known?: string[];
  ended?: Promise<void>;
}

/** A command's results: one list of records, with `--fields` and `--sort` applied. */
export class Results {
  readonly #list: List;
  readonly #tenant: string | undefined;

  private constructor(list: List, tenant?: string) {
    this.#list = list;
    this.#tenant = tenant;
  }

  static to(destination: Destination, flags: OutputFlags, messages: Messages): Results {
    const unseen = new Set([flags.fields ?? [], flags.sort?.replace(/^-/, '') ?? []].flat());
    return new Results({
      destination,
      flags,
      messages,
      unseen,
      printer: new Printer(destination, flags, messages),
    });
  }

  /** The same list. Each record that is written through this gains `tenant`. */
  ofTenant(tenant: string): Results {
    return new Results(this.#list, tenant);
  }

  get format(): Format {
    return this.#list.flags.format;
  }

  get isTerminal(): boolean {
    return this.#list.destination.isTerminal === true;
  }

  get hasBegun(): boolean {
    return this.#list.printer.hasBegun;
  }

  /** Whether a command may print text for people in place of its table. */
  get takesText(): boolean {
    const { format, fields, sort } = this.#list.flags;
    return format === 'table' && !fields && !sort && this.#tenant === undefined;
  }

  /** Adds records to the list. Except under `--sort`, it resolves when the destination has taken them. */
  async write(
    own: readonly object[],
    ownColumns: Columns,
    options: Omit<Layout, 'columns'> = {},
  ): Promise<void> {
    const [list, tenant] = [this.#list, this.#tenant];
    const records = tenant === undefined ? own : own.map((record) => ({ tenant, ...record }));
    const layout = { ...options, columns: tenant === undefined ? ownColumns : ['tenant', ...ownColumns] };
    list.known ??= records[0] && Object.keys(records[0]);
    for (const field of list.unseen)
      if (layout.columns.includes(field) || records.some((record) => valueAt(record, field) !== undefined))
        list.unseen.delete(field);

    if (!list.flags.sort) return list.printer.print(records, layout);
    list.held ??= { records: [], layout };
    for (const record of records) list.held.records.push(record);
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
    return this.#list.printer.printText(escapeLines(text));
  }

  /** Completes the output. The runner calls it, unless a command needs to know that it worked. */
  end(): Promise<void> {
    this.#list.ended ??= finish(this.#list);
    return this.#list.ended;
  }
}

/** A nested field is often only in some records, such as an email's subject, so a list may rightly lack it. */
function reportUnseen({ messages, unseen, known }: List): void {
  if (!known) return;
  for (const field of unseen) {
    const [outer = '', inner] = field.split('.');
    if (inner && known.includes(outer)) messages.tell(`No record has the field ${field}.`);
    else messages.fail(`No record has the field ${field}. Choose from ${known.join(', ')}.`);
  }
}

async function finish(list: List): Promise<void> {
  const { destination, flags, messages, printer, held } = list;
  reportUnseen(list);
  let isWritten = false;
  try {
    if (held && flags.sort) await printer.print(sortedBy(held.records, flags.sort), held.layout);
    await printer.endList();
    isWritten = !printer.hasFailed;
  } finally {
    const note = await destination.close(isWritten && messages.isSuccess);
    if (note) messages.tell(note);
  }
}

import { resolve } from 'node:path';
import { withEither } from '../../../async/abort.js';
import type { Ticket } from '../../../index.js';
import { type ExportedRecord, exportNew } from '../../../msp/index.js';
import { BadInput } from '../../errors.js';
import type { Format } from '../../flags/global.js';
import type { Columns } from '../../output/columns.js';
import type { Destination } from '../../output/destination.js';
import { replacingFile } from '../../output/replacing-file.js';
import { STANDARD_STREAM } from '../../paths.js';
import { shown, tickets } from '../../records/kinds.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { appendingFile, startOfFile } from './appending-file.js';
import { checkFields } from './check-fields.js';
import { FIRST_COLUMNS, hasFirstColumns } from './file-layout.js';
import type { Flags } from './flags.js';
import { pipeWriter } from './pipe-writer.js';

// An audit record's fields are not documented, so a table and a CSV hold all of it as JSON.
// A ticket's key comes last, where it shows that the line was not cut.
const LISTS = {
  'audit-logs': { list: 'auditLogs', usual: ['customer', 'workspaceId', 'key', 'record'] },
  tickets: { list: 'tickets', usual: ['customer', 'workspaceId', ...tickets.columns, 'change', 'key'] },
} as const;

export async function openOutput(path: string, flags: Flags & { format: Format }): Promise<Destination> {
  if (!flags.preview) return appendingFile(path, flags.format);
  if (startOfFile(path).length === 0) return replacingFile(path);
  throw new BadInput(`--preview would replace ${path}. Name a new file, or leave out --output.`);
}

export async function run(session: Session, flags: Flags, what: keyof typeof LISTS): Promise<void> {
  const { client, store, messages, results } = session;
  const { fields, full, job: name, output = STANDARD_STREAM } = flags;
  const { list, usual } = LISTS[what];
  const preview = flags.preview === true || results.isTerminal;
  const start = preview || output === STANDARD_STREAM ? undefined : startOfFile(output);
  const isPipe = !preview && !start;
  checkFlags(flags, usual);
  // A workbook is written only at the end, after the checkpoints have moved.
  if (!preview && (results.format === 'xlsx' || (start && results.format === 'json')))
    throw new BadInput(`An export cannot append to ${results.format}. Use .jsonl or .csv, or add --preview.`);

  const columns = fields ?? (start && hasFirstColumns(start) ? FIRST_COLUMNS : usual);
  const print = (rows: object[]): Promise<void> => results.write(rows, columns);
  const send = isPipe ? pipeWriter(session, columns) : print;
  // The header comes first, so that a file with another is refused before any request.
  if (start) await print([]);
  const hasTicketColumns = what === 'tickets' && (fields || !results.format.startsWith('json'));
  const rowOf = (line: ExportedRecord): object =>
    hasTicketColumns ? { ...shown(tickets, line.record as Ticket), ...line } : line;

  const { workspaces } = await scopeOf(session, { ...flags, all: true }, { includeSelf: true });
  const destination = start ? resolve(output) : 'standard output';
  const options = { list, store, workspaces, name, destination, full, preview };
  // Output that fails for one workspace would fail for every other.
  const broken = new AbortController();
  let fieldsChecked: Promise<void> | undefined;
  function write(batch: ExportedRecord[]): Promise<void> {
    fieldsChecked ??= checkFields(session, what, fields ?? [], batch, options);
    const written = fieldsChecked.then(() => send(batch.map(rowOf)));
    written.catch((error: unknown) => broken.abort(error));
    return written;
  }
  let waits = 0;
  function onWait(): void {
    if (waits++ === 0)
      messages.tell('Waiting for another export to finish. If it was killed, this takes a minute.');
  }

  // Nothing shows what a pipe's reader holds, and a piped feed must go on.
  const holdsEarlierRecords = start?.length !== 0;
  const report = await withEither(session.signal, broken.signal, (signal) =>
    exportNew(client, { ...session.job, ...options, holdsEarlierRecords, signal, write, onWait }),
  );
  for (const { workspace, status, error, lostPlace } of report.results) {
    const label = labelOf(workspace);
    if (lostPlace)
      messages.tell(
        `${label}: the checkpoint cannot be used, so the export starts over. Old records repeat.`,
      );
    if (status === 'skipped')
      messages.fail(
        'skipped, because another export is still running. Run this one when it has ended.',
        label,
      );
    else if (status !== 'done' && error !== broken.signal.reason) messages.fail(error, label);
  }
  broken.signal.throwIfAborted();
  // With nothing new, there is still a header.
  await print([]);
  if (isPipe && !name && report.exported > 0)
    messages.tell('These records now count as exported. To only look, pass --preview. Give a feed a --job.');
  const cure = flags.preview ? 'leave out --preview' : 'add --output FILE';
  if (preview)
    messages.tell(`This was a preview, and the checkpoint did not move. To export these records, ${cure}.`);
}

/** Refuses what would move the checkpoint past records that were not written. */
function checkFlags({ sort, fields = [] }: Flags, columns: Columns): void {
  if (sort) throw new BadInput('An export cannot be sorted. Leave out --sort.');
  const unknown = fields.find((field) => !columns.includes(field) && !/^record(\.|$)/.test(field));
  if (unknown)
    throw new BadInput(
      `An export has no field ${unknown}. Choose from ${columns.join(', ')}, or reach into the record with record.${unknown}.`,
    );
}

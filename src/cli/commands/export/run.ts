import { withEither } from '../../../async/abort.js';
import type { Ticket } from '../../../index.js';
import { type ExportedRecord, type ExportResult, exportNew } from '../../../msp/index.js';
import { BadInput } from '../../errors.js';
import type { Columns } from '../../output/columns.js';
import { OutputClosed, OutputFailed, OutputStalled } from '../../output/destination.js';
import type { Messages } from '../../output/messages.js';
import { shown, tickets } from '../../records/kinds.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { checkFields } from './check-fields.js';
import type { Flags } from './flags.js';
import { type Output, outputOf } from './output.js';

// An audit record's fields are not documented, so a table and a CSV hold all of it as JSON.
// A ticket's key comes last, where it shows that the line was not cut.
const LISTS = {
  'audit-logs': { list: 'auditLogs', columns: ['customer', 'workspaceId', 'key', 'record'] },
  tickets: { list: 'tickets', columns: ['customer', 'workspaceId', ...tickets.columns, 'change', 'key'] },
} as const;
type What = keyof typeof LISTS;

const WAITING = 'Waiting for another export to finish. If that one was killed, this takes a minute.';
const AFTER_LOST_READER =
  'Records that were sent to it count as exported, even if it never read them. To get them again, add --full. With --output FILE, none is lost.';

export { openOutput } from './output.js';

export async function run(session: Session, flags: Flags, what: What): Promise<void> {
  checkFlags(flags, LISTS[what].columns);
  const preview = flags.preview === true || session.results.isTerminal;
  const output = outputOf(session, flags, LISTS[what].columns, preview);
  try {
    await exportTo(output, session, flags, what, preview);
    await output.end();
  } catch (error) {
    if (error instanceof OutputStalled) throw new OutputStalled(`${error.message} ${AFTER_LOST_READER}`);
    if (error instanceof OutputClosed && !preview)
      throw new OutputFailed(`The program that reads the results ended early. ${AFTER_LOST_READER}`);
    throw error;
  }
  if (!preview) return;
  const cure = flags.preview ? 'leave out --preview' : 'add --output FILE';
  session.messages.tell(
    `This was a preview, and the checkpoint did not move. To export these records, ${cure}.`,
  );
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

async function exportTo(
  output: Output,
  session: Session,
  flags: Flags,
  what: What,
  preview: boolean,
): Promise<void> {
  const { client, store, messages } = session;
  const { fields, full, job: name } = flags;
  const { workspaces } = await scopeOf(session, { ...flags, all: true }, { includeSelf: true });
  const options = {
    list: LISTS[what].list,
    store,
    workspaces,
    name,
    destination: output.name,
    full,
    preview,
  };
  const hasTicketColumns = what === 'tickets' && (fields || !session.results.format.startsWith('json'));
  const rowOf = (line: ExportedRecord): object =>
    hasTicketColumns ? { ...shown(tickets, line.record as Ticket), ...line } : line;

  // Output that fails for one workspace would fail for every other.
  const brokenOutput = new AbortController();
  let hasWaited = false;
  let fieldsChecked: Promise<void> | undefined;
  async function write(batch: ExportedRecord[]): Promise<void> {
    try {
      fieldsChecked ??= checkFields(session, what, fields ?? [], batch, options);
      await fieldsChecked;
      await output.write(batch.map(rowOf));
    } catch (error) {
      brokenOutput.abort(error);
      throw error;
    }
  }

  const { results } = await withEither(session.signal, brokenOutput.signal, (signal) =>
    exportNew(client, {
      ...session.job,
      ...options,
      signal,
      write,
      onWait() {
        if (!hasWaited) messages.tell(WAITING);
        hasWaited = true;
      },
    }),
  );
  for (const result of results) reportResult(result, brokenOutput.signal.reason, messages);
  brokenOutput.signal.throwIfAborted();
}

function reportResult(result: ExportResult, outputFailure: unknown, messages: Messages): void {
  const { workspace, status, error, lostPlace } = result;
  const label = labelOf(workspace);
  if (lostPlace)
    messages.tell(`${label}: the checkpoint cannot be used, so the export starts over. Old records repeat.`);
  if (status === 'skipped')
    messages.fail(
      'skipped, because another export is still running. Run this one again when it has ended.',
      label,
    );
  else if (status !== 'done' && error !== outputFailure) messages.fail(error, label);
}

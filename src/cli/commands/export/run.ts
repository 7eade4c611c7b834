import { withEither } from '../../../async/abort.js';
import { type ExportOptions, type ExportResult, exportNew } from '../../../msp/index.js';
import { BadInput } from '../../errors.js';
import type { Format } from '../../flags/global.js';
import { type Destination, OutputClosed, OutputFailed, OutputStalled } from '../../output/destination.js';
import type { Messages } from '../../output/messages.js';
import { STANDARD_STREAM } from '../../paths.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { appendingFile } from './appending-file.js';
import { COLUMNS, fileLayoutOf } from './file-layout.js';
import type { Flags } from './flags.js';
import { KnownFields } from './known-fields.js';
import { PipeWriter } from './pipe-writer.js';
import { previewStore } from './preview-store.js';

const LISTS = { 'audit-logs': 'auditLogs', tickets: 'tickets' } as const;

const AFTER_LOST_READER =
  'Records that were sent to it count as exported, even if it never read them. To get them again, add --full. With --output FILE, none is lost.';

const AFTER_WRONG_FIELD =
  'These records count as exported. If the name is misspelt, correct it, and add --full to get them again.';

export async function openOutput(path: string, flags: Flags & { format: Format }): Promise<Destination> {
  checkFlags(flags);
  return appendingFile(path, fileLayoutOf(flags), flags.preview === true);
}

export async function run(session: Session, flags: Flags, what: keyof typeof LISTS): Promise<void> {
  const { messages, results } = session;
  checkFlags(flags);
  const isPreview = flags.preview === true || results.isTerminal;
  const isFile = (flags.output ?? STANDARD_STREAM) !== STANDARD_STREAM;
  const pipe = isFile ? undefined : new PipeWriter(session, !isPreview);
  const store = isPreview ? previewStore(session.store) : session.store;
  const { fields = [] } = flags;
  const known = await KnownFields.recall(store, what, fields);
  try {
    await exportRecords(session, flags, {
      list: LISTS[what],
      store,
      async write(batch) {
        await known.learnFrom(batch);
        await (pipe?.write(batch) ?? results.write(batch, COLUMNS));
      },
    });
    const unknown = fields.filter((field) => !known.has(field));
    if (results.hasBegun && unknown.length > 0)
      messages.fail(
        `No record has ever had the field ${unknown.join(' or ')}. ${isPreview ? 'Check its spelling.' : AFTER_WRONG_FIELD}`,
      );
    // With nothing new, there is still a header. Given as columns, the fields are not checked a second time.
    const ending = results.write([], flags.fields ?? COLUMNS).then(() => results.end());
    await (pipe?.waitFor(ending) ?? ending);
  } catch (error) {
    if (error instanceof OutputStalled) throw new OutputStalled(`${error.message} ${AFTER_LOST_READER}`);
    if (error instanceof OutputClosed && !isPreview)
      throw new OutputFailed(`The program that reads the results ended early. ${AFTER_LOST_READER}`);
    throw error;
  }
  if (!isPreview) return;
  const cure = flags.preview ? 'leave out --preview' : 'add --output FILE';
  messages.tell(`This was a preview, and the checkpoint did not move. To export these records, ${cure}.`);
}

/** Refuses what would move the checkpoint past records that were not written. */
function checkFlags({ sort, fields = [] }: Flags): void {
  if (sort) throw new BadInput('An export cannot be sorted. Leave out --sort.');
  const unknown = fields.find((field) => !COLUMNS.includes(field) && !field.startsWith('record.'));
  if (unknown)
    throw new BadInput(
      `An export has no field ${unknown}. Choose from ${COLUMNS.join(', ')}, or reach into the record with record.${unknown}.`,
    );
}

async function exportRecords(
  session: Session,
  flags: Flags,
  { list, store, write }: Pick<ExportOptions, 'list' | 'store'> & { write(batch: object[]): Promise<void> },
): Promise<void> {
  const { client, messages } = session;
  const scope = (flags.customer ?? flags.below) === undefined ? {} : await scopeOf(session, flags);
  // Output that fails for one workspace would fail for every other.
  const brokenOutput = new AbortController();

  const { results } = await withEither(session.signal, brokenOutput.signal, (signal) =>
    exportNew(client, {
      ...session.job,
      ...scope,
      signal,
      list,
      store,
      name: flags.job,
      full: flags.full,
      write: (batch) =>
        write(batch).catch((error: unknown) => {
          brokenOutput.abort(error);
          throw error;
        }),
      onWait: (workspace, ended) =>
        messages.during(
          `${labelOf(workspace)}: waiting for another export to finish. If that one was killed, this takes a minute.`,
          ended,
        ),
    }),
  );

  for (const result of results) reportResult(result, brokenOutput.signal.reason, messages);
  brokenOutput.signal.throwIfAborted();
}

function reportResult(result: ExportResult, outputFailure: unknown, messages: Messages): void {
  const { workspace, status, error, lostPlace } = result;
  const label = labelOf(workspace);
  if (lostPlace)
    messages.tell(
      `${label}: the checkpoint was damaged or no longer fits the list, so the export starts over. Old records may repeat.`,
    );
  if (status === 'skipped')
    messages.fail(
      'skipped, because another export is still running. Run this one again when it has ended.',
      label,
    );
  else if (status !== 'done' && error !== outputFailure) messages.fail(error, label);
}

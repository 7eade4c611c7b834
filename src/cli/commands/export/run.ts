import { withEither } from '../../../async/abort.js';
import { exportNew } from '../../../msp/index.js';
import { BadInput } from '../../errors.js';
import { labelOf, scopeOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const LISTS = { 'audit-logs': 'auditLogs', tickets: 'tickets' } as const;

// A record is exported once, so a table and a CSV hold all of it too, as JSON.
const COLUMNS = ['workspaceId', 'key', 'record'];

export async function run(session: Session, flags: Flags, what: keyof typeof LISTS): Promise<void> {
  const { client, messages, results } = session;
  // Sorting holds records back, and the checkpoint would move past them before they are written.
  if (flags.sort) throw new BadInput('An export cannot be sorted. Leave out --sort.');
  const scope = flags.customer && (await scopeOf(session, flags));
  // Output that fails for one workspace would fail for every other.
  const brokenOutput = new AbortController();
  const report = await withEither(session.signal, brokenOutput.signal, (signal) =>
    exportNew(client, {
      ...session.job,
      ...scope,
      signal,
      list: LISTS[what],
      name: flags.job,
      full: flags.full,
      store: session.store(),
      write: (batch) =>
        results.write(batch, COLUMNS).catch((error: unknown) => {
          brokenOutput.abort(error);
          throw error;
        }),
    }),
  );

  for (const { workspace, status, error, lostPlace } of report.results) {
    const label = labelOf(workspace);
    if (error && error !== brokenOutput.signal.reason) messages.fail(error, label);
    if (status === 'skipped') messages.tell(`${label}: skipped, because another export is at work on it.`);
    if (lostPlace)
      messages.tell(`${label}: the last export's place was not found, so old records may repeat.`);
  }
  brokenOutput.signal.throwIfAborted();
  // With nothing new, there is still a header.
  await results.write([], COLUMNS);
}

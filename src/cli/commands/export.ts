import { Argument, Option } from 'commander';
import { withEither } from '../../async/abort.js';
import { exportNew } from '../../msp/index.js';
import { labelOf, scopeOf } from '../directory.js';
import { repeated, type ScopeFlags, type Subcommand } from '../flags.js';

interface Flags extends ScopeFlags {
  job: string;
  full?: boolean;
}

const LISTS = { 'audit-logs': 'auditLogs', tickets: 'tickets' } as const;

// A record is exported once, so a table and a CSV hold all of it too, as JSON.
const COLUMNS = ['workspaceId', 'key', 'record'];

export const exportCommand: Subcommand = {
  define: (program) =>
    program
      .command('export')
      .description('print what is new since the last export')
      .addArgument(new Argument('<what>', 'the kind of record').choices(Object.keys(LISTS)))
      .option('--customer <customer>', 'an id, a domain or a name; may be repeated', repeated)
      .addOption(new Option('--all', 'your workspace and all below it (the default)').conflicts('customer'))
      .option('--job <name>', 'each name keeps its own place, and a new name starts over', 'default')
      .option('--full', 'print every record, new or not'),
  examples: ['export audit-logs --format jsonl', 'export tickets --job psa --format csv'],

  async run(session, flags: Flags, what: keyof typeof LISTS) {
    const { client, messages, results } = session;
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
  },
};

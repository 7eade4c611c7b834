import type { CommandUnknownOpts } from 'commander';
import { onAbort } from '../async/abort.js';
import { asker, confirm } from './confirm.js';
import { BadInput, isBadInput } from './errors.js';
import { Files } from './files.js';
import type { GlobalFlags } from './flags/global.js';
import { EXIT, type Host } from './host.js';
import { OutputClosed, OutputStalled } from './output/destination.js';
import { Messages } from './output/messages.js';
import { Results } from './output/results.js';
import { formatOf } from './output/results-format.js';
import { expandPaths, STANDARD_STREAM } from './paths.js';
import type { Surroundings } from './session.js';
import type { Subcommand } from './subcommand.js';
import { withTenants } from './tenants.js';

/** Runs a command that the parser has accepted, and gives its exit code. It never rejects. */
export async function execute(
  subcommand: Subcommand,
  command: CommandUnknownOpts,
  host: Host,
): Promise<number> {
  const messages = Messages.on(host);
  const unsubscribe = onAbort(host.signal, () =>
    messages.tell('Stopping. Press Ctrl-C again to quit at once.'),
  );
  try {
    await runCommand(subcommand, command, host, messages);
  } catch (error) {
    if (!(error instanceof OutputClosed)) messages.fail(error);
    if (isBadInput(error)) return EXIT.badInput;
  } finally {
    unsubscribe();
    messages.clearProgress();
  }
  if (!host.signal.aborted) return messages.exitCode;
  messages.tell('Stopped before the end.');
  return EXIT.stopped;
}

function purposeOf(command: CommandUnknownOpts, { apply }: GlobalFlags): Surroundings['purpose'] {
  if (apply || command.name() === 'export') return 'record';
  // The state is all that `jobs` shows, so it cannot do without.
  if (command.name() === 'jobs') return 'read';
  return command.options.some(({ long }) => long === '--apply') ? 'plan' : 'read';
}

async function runCommand(
  { use, load }: Subcommand,
  command: CommandUnknownOpts,
  host: Host,
  messages: Messages,
): Promise<void> {
  const { env, signal } = host;
  const { run, openOutput, defaultFormat = 'table' } = await load();
  expandPaths(command);
  const given: GlobalFlags = command.optsWithGlobals();
  const { format = defaultFormat, csvDelimiter } = formatOf(given);
  const flags = { ...given, format, csvDelimiter };
  const files = await Files.named(flags, host, messages);

  // Opened first, so that a path that cannot be written stops the run before it changes anything.
  const { output = STANDARD_STREAM } = flags;
  const destination =
    openOutput && output !== STANDARD_STREAM
      ? await openOutput(output, flags)
      : await files.openResults(output);
  if (flags.format === 'xlsx' && destination.isTerminal)
    throw new BadInput('A workbook cannot be shown here. Name a file, as in --output results.xlsx.');
  const results = Results.to(destination, flags, messages);

  const surroundings: Surroundings = {
    purpose: purposeOf(command, flags),
    env,
    signal,
    files,
    messages,
    results,
    ask: asker(flags, host, messages),
    confirm: (harm) => confirm(harm, flags, host, messages),
  };
  try {
    await withTenants(use, flags, surroundings, (tenants) => run(tenants, flags, ...command.processedArgs));
  } catch (error) {
    // Reported before the output is closed, since a failed run must not replace the file of --output.
    if (!(error instanceof OutputClosed)) messages.fail(error);
    // After a failure the JSON array is closed too, but a wrong call prints nothing. The first cause is the one to report.
    const printsNoMore = (isBadInput(error) && !results.hasBegun) || error instanceof OutputStalled;
    await (printsNoMore ? destination.close(false) : results.end()).catch(() => {});
    throw error;
  }
  await results.end();
}

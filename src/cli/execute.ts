import { extname } from 'node:path';
import type { CommandUnknownOpts } from 'commander';
import { onAbort } from '../async/abort.js';
import { confirm } from './confirm.js';
import { isBadInput } from './errors.js';
import { Files } from './files.js';
import { FORMATS, type Format, type GlobalFlags } from './flags/global.js';
import { EXIT, type Host } from './host.js';
import { type Destination, nowhere, OutputClosed, OutputStalled, toStream } from './output/destination.js';
import { Messages } from './output/messages.js';
import { replacingFile } from './output/replacing-file.js';
import { Results } from './output/results.js';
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
  messages.tell('Stopped. Run the same command again to resume.');
  return EXIT.stopped;
}

const formatOf = ({ format, output = '' }: GlobalFlags): Format | undefined =>
  format ?? FORMATS.find((name) => extname(output).toLowerCase() === `.${name}`);

function purposeOf(command: CommandUnknownOpts, { apply }: GlobalFlags): Surroundings['purpose'] {
  if (apply || command.name() === 'export') return 'record';
  return command.options.some(({ long }) => long === '--apply') ? 'plan' : 'read';
}

async function runCommand(
  { use, load }: Subcommand,
  command: CommandUnknownOpts,
  host: Host,
  messages: Messages,
): Promise<void> {
  const { env, signal } = host;
  const { run, openOutput = replacingFile, defaultFormat = 'table' } = await load();
  expandPaths(command);
  const given: GlobalFlags = command.optsWithGlobals();
  const flags = { ...given, format: formatOf(given) ?? defaultFormat };
  const files = await Files.named(flags, host, messages);

  // Opened first, so that a path that cannot be written stops the run before it changes anything.
  const { output = STANDARD_STREAM } = flags;
  const toStandardOutput = (): Destination =>
    files.usesStandardOutput ? nowhere : toStream(host.stdout, signal);
  const destination = output === STANDARD_STREAM ? toStandardOutput() : await openOutput(output, flags);
  const results = Results.to(destination, flags, messages);

  const surroundings: Surroundings = {
    purpose: purposeOf(command, flags),
    env,
    signal,
    files,
    messages,
    results,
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

import { onAbort } from '../../../async/abort.js';
import type { Surroundings } from '../../session.js';
import { envText, refuseToOverwrite } from './env-file.js';
import type { Flags } from './flags.js';

/** It resolves once the mock is ready. The open port keeps the process alive, so Ctrl-C ends it with exit code 0. */
export async function run(
  { files, messages, signal }: Surroundings,
  { writeEnv, customers }: Flags,
): Promise<void> {
  const { createMockApi } = await import('../../../testing/index.js');
  const server = await createMockApi({ customers }).listen();
  try {
    const text = envText(server.clientOptions);
    await refuseToOverwrite(writeEnv, text);
    await files.write(writeEnv, text);
    signal.throwIfAborted();
  } catch (error) {
    await server.close();
    throw error;
  }
  onAbort(signal, server.close);
  messages.tell(`The mock is serving ${customers} made-up customers at ${server.url}.`);
  messages.tell(
    `In another window, add -e ${writeEnv} to any command. Ctrl-C stops the mock and discards its data.`,
  );
}

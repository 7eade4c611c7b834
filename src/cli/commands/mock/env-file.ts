import { readFile, stat } from 'node:fs/promises';
import type { MockServer } from '../../../testing/index.js';
import { BadInput } from '../../errors.js';
import { cannot } from '../../file-errors.js';
import { STANDARD_STREAM } from '../../paths.js';

export const envText = ({
  baseUrl,
  clientId,
  clientSecret,
  workspace,
}: MockServer['clientOptions']): string =>
  `# Made-up credentials. They work only while "workspace-security mock serve" runs.
SECURITY_API_BASE_URL=${baseUrl}
SECURITY_API_CLIENT_ID=${clientId}
SECURITY_API_CLIENT_SECRET=${clientSecret}
SECURITY_API_WORKSPACE=${workspace}
`;

const withoutAddress = (text: string): string[] =>
  text.replace(/http:\/\/127\.0\.0\.1:\S+/, '').split(/\r?\n/);

/** A secret that is overwritten may be lost for good, so the file may hold no line that `text` would not put back. */
export async function refuseToOverwrite(path: string, text: string): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (path === STANDARD_STREAM || !old?.isFile()) return;
  const ours = withoutAddress(text);
  const found = withoutAddress(await readFile(path, 'utf8').catch(cannot('read', path)));
  if (found.some((line) => !ours.includes(line)))
    throw new BadInput(
      `${path} holds lines that mock serve did not write, which may be real credentials. Name another file.`,
    );
}

import { createHash } from 'node:crypto';
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Workspace } from '../../../index.js';
import { type CustomerReport, mapWorkspaces, reviewPage } from '../../../msp/index.js';
import { withoutAccents } from '../../../names/spellings.js';
import { BadInput, isBadInput } from '../../errors.js';
import { cannot } from '../../file-errors.js';
import { STANDARD_STREAM } from '../../paths.js';
import { labelOf, nameOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

/** Short enough for any file system, at up to four bytes a letter. */
const MAX_NAME_LETTERS = 30;

const slug = (text: string): string =>
  [...withoutAccents(text).normalize().replaceAll(' ', '-')].slice(0, MAX_NAME_LETTERS).join('');

/** The id keeps namesakes apart. The date keeps an earlier page from passing for one that failed today. */
function fileName(customer: Workspace, tenant: string | undefined): string {
  const id = tenant === undefined ? customer.id : `${tenant}/${customer.id}`;
  const safeId = /^[a-z\d-]{1,40}$/.test(id)
    ? id
    : createHash('sha256').update(id).digest('hex').slice(0, 16);
  return `${slug(nameOf(customer)) || 'customer'}_${safeId}_${new Date().toJSON().slice(0, 10)}.html`;
}

export const ONE_PAGE =
  '--html names a file, which holds the page of one --customer. For several, name a folder.';

export async function isOneFile(path: string): Promise<boolean> {
  const existing = await stat(path).catch(() => undefined);
  return path === STANDARD_STREAM || (existing ? !existing.isDirectory() : /\.html?$/i.test(path));
}

/** Writes each customer's page, and gives their rows. One that fails is reported, and stops no other. */
export async function writePages(
  session: Session,
  customers: Workspace[],
  path: string,
  flags: Flags,
  logo: Uint8Array | undefined,
): Promise<(CustomerReport & { page: string })[]> {
  const { client, files, job, messages, signal, tenant } = session;
  const toOneFile = await isOneFile(path);
  if (toOneFile && customers.length !== 1) throw new BadInput(ONE_PAGE);

  const own = flags.provider ? undefined : await client.workspaces.get({ signal });
  const provider = flags.provider ?? (own?.companyName || own?.displayName || undefined);
  const since = flags.since === undefined ? undefined : new Date(flags.since);
  if (!toOneFile) await mkdir(path, { recursive: true }).catch(cannot('write', path));

  const { succeeded, failed, notAttempted } = await mapWorkspaces(
    client,
    async (customer, workspace) => {
      const { html, report } = await reviewPage(customer, { provider, logo, since, signal });
      const page = toOneFile ? path : join(path, fileName(workspace, tenant));
      await files.write(page, html);
      return { ...report, page };
    },
    { ...job, workspaces: customers },
  );
  // A wrong logo fails every page alike, before any request.
  if (succeeded.length === 0 && isBadInput(failed[0]?.error)) throw failed[0]?.error;
  for (const { workspace, error } of [...failed, ...notAttempted])
    messages.fail(error, `${labelOf(workspace)} has no page`);
  if (path !== STANDARD_STREAM && succeeded.length > 0)
    messages.tell(
      `${succeeded.length === 1 ? 'The review page is' : `${succeeded.length} review pages are`} in ${path}.`,
    );
  return succeeded.map(({ value }) => value);
}

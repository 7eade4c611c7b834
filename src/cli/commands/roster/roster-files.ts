import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Workspace } from '../../../index.js';
import { BadInput } from '../../errors.js';
import { cannot } from '../../file-errors.js';
import { labelOf } from '../../scope.js';
import type { Session } from '../../session.js';
import { WorkspaceIndex } from '../../workspace-index.js';

/** What systems and Excel leave in a folder by themselves. */
const SYSTEM_FILE = /^(\.|~\$|(thumbs\.db|desktop\.ini)$)/i;
const ROSTER_ENDING = /\.(csv|tsv|txt|xlsx?)$/i;

export interface RosterFile {
  workspace: Workspace;
  file: string;
}

/** A folder's files, by the id of the customer that each is named after. A file with no sure customer is reported as a failure. */
export async function rosterFiles(
  session: Session,
  folder: string,
  skippedIds: Set<string>,
): Promise<Map<string, RosterFile>> {
  const { messages } = session;
  const index = await WorkspaceIndex.read(session);
  const entries = await readdir(folder, { withFileTypes: true }).catch(cannot('read', folder));
  const names = entries
    .filter((entry) => !entry.isDirectory() && !SYSTEM_FILE.test(entry.name))
    .map(({ name }) => name);
  if (names.length === 0)
    throw new BadInput(`${folder} has no files. Put in one for each customer, such as acme.example.csv.`);

  const files = new Map<string, RosterFile>();
  const inDoubt: string[] = [];
  for (const name of names.sort()) {
    const file = join(folder, name);
    try {
      if (!ROSTER_ENDING.test(name))
        throw new BadInput('A roster ends in .csv, .tsv, .txt or .xlsx. Rename or move it.');
      const workspace = index.find(parse(name).name);
      const other = files.get(workspace.id);
      if (skippedIds.has(workspace.id)) messages.tell(`${file} is skipped, as --skip-customer asks.`);
      else if (!other) files.set(workspace.id, { workspace, file });
      else {
        inDoubt.push(workspace.id);
        const problem = `${other.file} and ${file} are for the same customer, so none was used. Keep one.`;
        messages.fail(problem, labelOf(workspace));
      }
    } catch (error) {
      messages.fail(error, file);
    }
  }
  for (const id of inDoubt) files.delete(id);
  return files;
}

import { isObject } from '../../schema/validation.js';
import { fileText } from '../../table/file-text.js';
import { readJson } from '../../table/read-json.js';
import { readTable } from '../../table/read-table.js';
import { ReadingLog } from '../../table/reading.js';
import { isWorkbook, refuse, type TableFile } from '../../table/source.js';
import { BadInput, withFileName } from '../errors.js';
import type { Surroundings } from '../session.js';
import { tenantNameOf } from '../tenants.js';

const LIST = { operation: 'readFrom', name: 'the file', hasNoOptions: true } as const;

type Row = { where: string; hidden?: boolean } & Record<'tenant' | 'workspaceId' | 'id' | 'name', unknown>;

/** An array, one object as PowerShell writes a list of one, or an object on each line. */
function jsonRows(text: string, idField: string): Row[] {
  const list = /^\s*\[/.test(text) ? text : `[${text.replace(/\}(?=[ \t]*\n\s*\{)/g, '},')}]`;
  return (readJson(LIST, list) as unknown[]).map((value, at) => {
    const { tenant, workspaceId, name, [idField]: id } = isObject(value) ? value : {};
    return { where: `record ${at + 1}`, tenant, workspaceId, id, name };
  });
}

function tableRows(file: TableFile, idField: string): Row[] {
  const { columns, eachRow } = readTable(
    LIST,
    file,
    {
      titles: {
        tenant: ['tenant'],
        workspaceId: ['workspaceId'],
        id: [idField],
        name: ['name', 'display name', 'full name'],
      },
      required: [['workspaceId'], ['id']],
    },
    new ReadingLog(),
  );
  const rows: Row[] = [];
  eachRow(({ line, cells, hidden }) => {
    const [tenant, workspaceId, id, name] = [
      columns.tenant,
      columns.workspaceId,
      columns.id,
      columns.name,
    ].map(([column = -1]) => cells[column]);
    rows.push({ where: `line ${line}`, hidden, tenant, workspaceId, id, name });
  });
  return rows;
}

function rowsIn(file: TableFile, idField: string): Row[] {
  if (isWorkbook(file)) return tableRows(file, idField);
  const text = fileText(LIST, file);
  // Excel leaves the separators of rows that were cleared.
  if (/^[\s,;]*$/.test(text)) return [];
  if (/^(\w+ {2,})*workspaceId {2,}/.test(text))
    refuse(LIST, 'is a table, which cannot be read back. Write it again with --format csv');
  return /^\s*[[{]/.test(text) ? jsonRows(text, idField) : tableRows(file, idField);
}

const trimmed = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

/** The records in a file that `list` wrote, and a person may have cut down, or filtered in Excel. */
export async function readFrom(
  { files, messages }: Surroundings,
  path: string,
  idField: string,
  { envFile, sheet }: { envFile?: string | undefined; sheet?: string | undefined },
): Promise<{ workspaceId: string; id: string; name?: string }[]> {
  const file = await files.readTable(path, { sheet });
  const all = await withFileName(path, () => rowsIn(file, idField));
  const rows = all.filter(({ hidden }) => !hidden);
  if (rows.length < all.length)
    messages.tell(`${path}: using the visible rows, ${rows.length} of ${all.length}.`);

  // A list over several tenants names each record's, and a run changes only one.
  const tenants = new Set(rows.flatMap(({ tenant }) => tenant || []));
  if (tenants.size > 0 && envFile) tenants.add(tenantNameOf(envFile));
  if (tenants.size > 1)
    throw new BadInput(
      `${path} and this run cover the tenants ${[...tenants].join(' and ')}. Keep one tenant's records in the file, and pass its env file.`,
    );
  return rows.map((row) => {
    const [workspaceId, id, name] = [row.workspaceId, row.id, row.name].map(trimmed);
    if (workspaceId && id) return { workspaceId, id, ...(name && { name }) };
    throw new BadInput(
      `${path}: ${row.where} needs a workspaceId and its ${idField}. Fill them in, or delete it.`,
    );
  });
}

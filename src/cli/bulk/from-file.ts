import { isObject } from '../../schema/validation.js';
import { readTable } from '../../table/read-table.js';
import { ReadingLog } from '../../table/reading.js';
import { BadInput, withFileName } from '../errors.js';
import type { Session } from '../session.js';
import { tenantNameOf } from '../tenants.js';

interface Row {
  where: string;
  tenant?: unknown;
  workspaceId?: unknown;
  id?: unknown;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An array, one object as PowerShell writes a list of one, or an object on each line. */
function jsonRows(file: string, text: string, idField: string): Row[] {
  const whole = parseJson(text);
  const values = whole === undefined ? text.trim().split(/\n\s*/).map(parseJson) : [whole].flat();
  if (!values.every(isObject))
    throw new BadInput(`${file} is not complete JSON. Look for a stray comma, or write it again with list.`);
  return values.map((value, at) => ({
    where: `record ${at + 1}`,
    tenant: value['tenant'],
    workspaceId: value['workspaceId'],
    id: value[idField],
  }));
}

function csvRows(text: string, idField: string): Row[] {
  const { columns, eachRow } = readTable(
    { operation: 'parseList', name: 'the file' },
    text,
    {
      titles: { tenant: ['tenant'], workspaceId: ['workspaceId'], id: [idField] },
      required: [['workspaceId'], ['id']],
    },
    new ReadingLog(),
  );
  const rows: Row[] = [];
  eachRow(({ line, cells }) => {
    const cell = (field: keyof typeof columns): string | undefined => cells[columns[field][0] ?? -1];
    rows.push({
      where: `line ${line}`,
      tenant: cell('tenant'),
      workspaceId: cell('workspaceId'),
      id: cell('id'),
    });
  });
  return rows;
}

/** The records in a file that `list` wrote, and a person may have cut down. */
export async function readFrom(
  { files }: Session,
  file: string,
  idField: string,
  envFile: string | undefined,
): Promise<{ workspaceId: string; id: string }[]> {
  const text = await files.readText(file);
  // Excel leaves the separators of rows that were cleared.
  if (/^[\s,;]*$/.test(text)) return [];
  if (/^(tenant +)?customer {2,}workspaceId/.test(text))
    throw new BadInput(`${file} is a table, which cannot be read back. Write it again with --format csv.`);
  const rows = /^\s*[[{]/.test(text)
    ? jsonRows(file, text, idField)
    : await withFileName(file, () => csvRows(text, idField));
  // A list over several tenants names each record's, and a run changes only one.
  const tenants = new Set(rows.flatMap(({ tenant }) => tenant || []));
  if (tenants.size > 0 && envFile) tenants.add(tenantNameOf(envFile));
  if (tenants.size > 1)
    throw new BadInput(
      `${file} and this run cover the tenants ${[...tenants].join(' and ')}. Keep one tenant's records in the file, and pass its env file.`,
    );
  return rows.map(({ where, workspaceId, id }) => {
    if (typeof workspaceId === 'string' && typeof id === 'string' && workspaceId.trim() && id.trim())
      return { workspaceId: workspaceId.trim(), id: id.trim() };
    throw new BadInput(
      `${file}: ${where} needs a workspaceId and its ${idField}. Fill them in, or delete it.`,
    );
  });
}

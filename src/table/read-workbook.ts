import type * as z from 'zod';
import { checkInput, invalidOption } from '../schema/check.js';
import { clip, strictObject, Text } from '../schema/validation.js';
import { cleanCell } from './cells.js';
import { asBytes, isBytes, refuse, type Workbook } from './source.js';
import { openWorkbook, unreadable, WORKBOOK } from './workbook-parts.js';

const ReadWorkbookOptions = strictObject({
  /** The sheet's name. Without it, a parser takes the only visible sheet that could hold its table. */
  sheet: Text.optional(),
});
/** The options of `readWorkbook`. */
export interface ReadWorkbookOptions extends z.input<typeof ReadWorkbookOptions> {}

/**
 * Reads an `.xlsx` file for `parseRoster`, `parseInvoicedSeats` or `parseCustomers`, which then give what they would
 * for its CSV. It may be 50 MB when unpacked.
 */
export async function readWorkbook(
  file: Uint8Array | ArrayBuffer,
  options: ReadWorkbookOptions = {},
): Promise<Workbook> {
  const { sheet } = checkInput(WORKBOOK.operation, ReadWorkbookOptions, options);
  if (!isBytes(file)) refuse(WORKBOOK, "must be the file's bytes, such as await readFile(name)");
  const { archive, visibility } = await openWorkbook(asBytes(file));
  const { default: readSheets } = await import('read-excel-file/universal');
  const all = await readSheets(archive).catch(unreadable);

  const sheets = all.flatMap(({ sheet: name, data = [] }, at) => {
    const { isHidden, hiddenRows } = visibility[at] ?? unreadable();
    if (sheet === undefined ? isHidden : name.trim().toLowerCase() !== sheet.trim().toLowerCase()) return [];
    const rows = data.flatMap((values, index) => {
      const cells = values.map(cellText);
      return cells.some(Boolean) ? { line: index + 1, cells, hidden: hiddenRows.has(index + 1) } : [];
    });
    return { name, rows };
  });
  if (sheet === undefined || sheets.length > 0) return { sheets };
  const names = clip(all.map((each) => `"${each.sheet}"`).join(', '));
  throw invalidOption(WORKBOOK.operation, 'sheet', `is "${clip(sheet, 40)}", but the sheets are ${names}`);
}

/** A value in the one spelling that no parser can take for another, whatever format Excel shows it in. */
function cellText(value: unknown): string {
  if (typeof value === 'string') return cleanCell(value);
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  // Excel shows 15 digits. With exactly three decimals, the point could be one that groups thousands.
  if (typeof value === 'number') return String(Number(value.toPrecision(15))).replace(/\.\d{3}$/, '$&0');
  if (!(value instanceof Date)) return '';
  // A time is stored as a fraction of a day, so it may fall just short of its second.
  const time = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() ?? '#NUM!';
  return time.replace(/(T00:00:00)?\.000Z$/, '');
}

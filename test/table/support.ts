import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import writeWorkbook from 'write-excel-file/node';

export const FIRST_SHEET = 'xl/worksheets/sheet1.xml';

/** The bytes of a workbook, from the rows of each sheet by its name. */
export const workbookOf = (sheets) =>
  writeWorkbook(
    Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'mm/dd/yy' })),
  ).toBuffer();

export const xmlOf = (bytes, part) => strFromU8(unzipSync(bytes)[part]);

/** A workbook with a piece of one XML part replaced. */
export function edited(bytes, part, piece, replacement) {
  const xml = xmlOf(bytes, part);
  const changed = xml.replace(piece, replacement);
  if (changed === xml) throw new Error(`${part} does not hold ${piece}`);
  return zipSync({ ...unzipSync(bytes), [part]: strToU8(changed) }, { level: 1 });
}

/** Hides rows as a filter does. */
export const withHiddenRows = (bytes, lines, flag = '1') =>
  edited(bytes, FIRST_SHEET, new RegExp(`<row r="(${lines.join('|')})"`, 'g'), `$& hidden="${flag}"`);

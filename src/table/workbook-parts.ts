// A workbook is a zip archive of XML parts. read-excel-file reads their cells, but has no limits, and does not say
// what is hidden. This file looks at the parts first, for those two things.

import { MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, moreThan } from './limits.js';
import { refuse, type Source } from './source.js';

export const WORKBOOK: Source = { operation: 'readWorkbook', name: 'the workbook' };

export const unreadable = (): never =>
  refuse(
    WORKBOOK,
    'is no .xlsx file, is empty or damaged, or has a password. Save it as .xlsx without one, or as CSV',
  );

interface Visibility {
  isHidden: boolean;
  hiddenRows: Set<number>;
}

// Some programs write a prefix, as in <x:row>.
const SHEET = /<(?:\w+:)?sheet\s[^>]*/g;
const RELATIONSHIP = /<(?:\w+:)?Relationship\s[^>]*/g;
const HIDDEN_ROW = /<(?:\w+:)?row\s[^<>]*\bhidden=["'](?:1|true)[^<>]*/g;
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>]*[^/]>/g;
const ERROR_TYPE = /(<(?:\w+:)?c\s[^<>]*\bt=)["']e["']/g;

const attribute = (tag: string, name: string): string =>
  new RegExp(`[\\s:]${name}=["']([^"']*)`).exec(tag)?.[1] ?? '';

/** Gives the archive for the reader, and what is hidden in each sheet, in the workbook's order. */
export async function openWorkbook(
  bytes: Uint8Array,
): Promise<{ archive: Uint8Array; visibility: Visibility[] }> {
  const { strFromU8, strToU8, unzipSync, zipSync } = await import('fflate');
  let size = 0;
  let parts: Record<string, Uint8Array>;
  try {
    parts = unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        if (!/\.(xml|rels)$/.test(name)) return false;
        size += originalSize;
        return size <= MAX_FILE_BYTES;
      },
    });
  } catch {
    return unreadable();
  }
  if (size > MAX_FILE_BYTES)
    refuse(WORKBOOK, 'is larger than 50 MB when unpacked. Save the sheet that is needed as CSV');

  const xmlOf = (path: string): string => strFromU8(parts[path] ?? unreadable());
  const book = xmlOf('xl/workbook.xml');
  const relationships = xmlOf('xl/_rels/workbook.xml.rels').match(RELATIONSHIP) ?? [];
  // The reader knows only the spelling "1". LibreOffice's dates would be four years early.
  parts['xl/workbook.xml'] = strToU8(book.replace('date1904="true"', 'date1904="1"'));

  let cells = 0;
  const visibility = (book.match(SHEET) ?? []).map((tag) => {
    const link = relationships.find((each) => attribute(each, 'Id') === attribute(tag, 'id'));
    const target = attribute(link ?? '', 'Target');
    const path = target.startsWith('/') ? target.slice(1) : `xl/${target}`;
    const xml = xmlOf(path);
    cells += cellsSpanned(xml);
    if (cells > MAX_CELLS)
      refuse(
        WORKBOOK,
        `spans ${moreThan(MAX_CELLS, 'cells')}. Delete what lies far to the right of its tables`,
      );
    // The reader would give an error as an empty cell, and a status of #N/A would pass for none.
    parts[path] = strToU8(xml.replace(ERROR_TYPE, '$1"str"'));
    return {
      isHidden: /hidden/i.test(attribute(tag, 'state')),
      hiddenRows: new Set(xml.match(HIDDEN_ROW)?.map((row) => Number(attribute(row, 'r')))),
    };
  });
  return { archive: zipSync(parts, { level: 0 }), visibility };
}

/** The reader fills the whole rectangle up to the furthest value. */
function cellsSpanned(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters = '', row] of xml.matchAll(FILLED_CELL)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
    if (rows > MAX_ROWS)
      refuse(
        WORKBOOK,
        `has ${moreThan(MAX_ROWS, 'rows')}, with a value in ${letters}${row}. Delete those rows`,
      );
  }
  return rows * columns;
}

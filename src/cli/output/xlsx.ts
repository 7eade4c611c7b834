import stringWidth from 'string-width';
import writeWorkbook, { type CellObject, type Feature } from 'write-excel-file/universal';
import { getCellAddress } from 'write-excel-file/utility';
import { cellsOf, columnsOf } from '../../table/flat-records.js';
import { type Columns, isTime } from './columns.js';
import { escapeLines } from './escape.js';

const SHEET = 'Results';
const FONT = { fontFamily: 'Calibri', fontSize: 11 };
/** Excel calls a file with a longer cell damaged. */
const MAX_CELL_LENGTH = 32_767;
/** In characters. */
const [MAX_WIDTH, FILTER_BUTTON_WIDTH] = [60, 4];
const [DAY_FORMAT, TIME_FORMAT] = ['yyyy-mm-dd', 'yyyy-mm-dd hh:mm:ss'];

/** Our own fields give a day or a time as text. A ticket's subject that looks like one stays text. */
const DATED_COLUMN = /(Time|Date|Day|At|On)$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/;

/** Records as a workbook of one sheet. With no columns, it has every field. */
export async function workbookBytes(records: readonly object[], columns?: Columns): Promise<Uint8Array> {
  const chosen = columns && new Set(columns);
  const flat = records.map((record, index) => cellsOf(record, index, chosen));
  const header = columns ?? columnsOf(flat);
  const rows = flat.map((cells) => header.map((column) => cellFor(column, cells.get(column))));
  const widths = header.map((title, at) => ({
    width: rows.reduce(
      (widest, row) => Math.max(widest, widthOf(row[at])),
      title.length + FILTER_BUTTON_WIDTH,
    ),
  }));
  const titles = header.map(
    (title): CellObject => ({ ...textCell(title), fontWeight: 'bold', backgroundColor: '#E7ECF2' }),
  );
  const workbook = writeWorkbook(
    [titles, ...rows],
    { sheet: SHEET, stickyRowsCount: 1, columns: widths },
    {
      ...FONT,
      features: header.length > 0 ? [filtersTo(getCellAddress(rows.length, header.length - 1))] : [],
    },
  );
  return new Uint8Array(await (await workbook.toBlob()).arrayBuffer());
}

function cellFor(column: string, value: unknown): CellObject | undefined {
  if (value === null || value === undefined || value === '') return undefined;
  const isText = typeof value === 'string';
  if (isText ? DATED_COLUMN.test(column) && ISO_DATE.test(value) : isTime(column, value)) {
    const date = new Date(value as string | number);
    if (date.toJSON())
      return { value: date, format: isText && !value.includes('T') ? DAY_FORMAT : TIME_FORMAT };
  }
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value))) return { value };
  return textCell(String(value));
}

/** The format keeps it text when the cell is edited, too. */
function textCell(raw: string): CellObject {
  const text = escapeLines(raw);
  return {
    value: text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text,
    format: '@',
  };
}

function widthOf({ value = '', format = '' }: CellObject = {}): number {
  const shown = value instanceof Date ? format : String(value).slice(0, MAX_WIDTH);
  return Math.min(stringWidth(shown) + 2, MAX_WIDTH);
}

/** Excel takes the filters from the sheet, and LibreOffice from a name in the workbook. */
function filtersTo(lastCell: string): Feature<Blob> {
  const filter = `<autoFilter ref="A1:${lastCell}"/>`;
  const range = `${SHEET}!$A$1:${lastCell.replace(/\D+|\d+/g, '$$$&')}`;
  const name = `<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">${range}</definedName>`;
  return {
    files: {
      transform: {
        'xl/worksheets/sheet{id}.xml': { transform: (xml) => xml.replace('</sheetData>', `$&${filter}`) },
        'xl/workbook.xml': {
          transform: (xml) => xml.replace('<definedNames/>', () => `<definedNames>${name}</definedNames>`),
        },
      },
    },
  };
}

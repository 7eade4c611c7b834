export { type ReadWorkbookOptions, readWorkbook } from '../../table/read-workbook.js';
export type { FileReading } from '../../table/reading.js';
export type { TableFile, Workbook } from '../../table/source.js';

import { refuse, type Source } from './source.js';

// Each is far above real use, and low enough for a job to fit a heap of 512 MB. docs/files.md states them.

/** Of a file, and of a workbook when it is unpacked. */
export const MAX_FILE_BYTES = 50_000_000;
export const MAX_ROWS = 200_000;
/** Excel's own limit. */
export const MAX_COLUMNS = 16_384;
/** Empty ones count too. */
export const MAX_CELLS = 10_000_000;
/** Of a file from Windows. Empty ones count too. */
export const MAX_LINES = 3_000_000;
export const MAX_JSON_DEPTH = 100;
export const MAX_JSON_VALUES = 3_000_000;

/** As in `more than 200,000 rows`. */
export const moreThan = (limit: number, things: string): string =>
  `more than ${limit.toLocaleString('en')} ${things}`;

export const refusePast = (source: Source, limit: number, things: string): never =>
  refuse(source, `has ${moreThan(limit, things)}. Check that it is the right file`);

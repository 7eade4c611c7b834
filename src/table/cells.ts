import { unguardCell } from '../schema/csv-guard.js';

// Most cells are plain ASCII with nothing to trim, and one test is cheaper than five passes.
const NEEDS_CLEANING = /[^ !#-~]|^ | $| {2}/;

/** A cell without the apostrophes of `toCsv`, invisible marks or stray spaces. */
export function cleanCell(raw: string): string {
  const cell = unguardCell(raw);
  if (!NEEDS_CLEANING.test(cell)) return cell;
  return cell
    .replace(/[\u200B\u200E\u200F\u2060\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^"([^"]*)"$/, '$1')
    .normalize();
}

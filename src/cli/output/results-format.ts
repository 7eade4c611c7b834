import { extname } from 'node:path';
import { BadInput } from '../errors.js';
import type { GlobalFlags } from '../flags/global.js';

type Choice = Pick<GlobalFlags, 'format' | 'csvDelimiter'>;

const BY_ENDING: Record<string, Choice> = {
  '.csv': { format: 'csv' },
  '.tsv': { format: 'csv', csvDelimiter: '\t' },
  '.json': { format: 'json' },
  '.jsonl': { format: 'jsonl' },
  '.ndjson': { format: 'jsonl' },
  '.xlsx': { format: 'xlsx' },
};

/** The programs that open these expect what we do not write. Any other ending, such as `.log`, promises no format. */
const OTHER_FORMAT =
  /^\.(xl[st][mbx]?|od[stp]|numbers|pdf|docx?|pptx?|rtf|html?|xml|ya?ml|parquet|sqlite|db|zip|7z|gz|tar|png|jpe?g|svg)$/;

/** The format of the results: that of `--format`, or else of the ending of `--output`. */
export function formatOf({ format, csvDelimiter, output = '' }: GlobalFlags): Choice {
  const ending = extname(output).toLowerCase();
  const named = BY_ENDING[ending];
  if (!named && OTHER_FORMAT.test(ending))
    throw new BadInput(
      `--output cannot write a ${ending} file. End its name in .xlsx, .csv, .json, .jsonl or .txt.`,
    );
  if (named && format && (named.format === 'xlsx') !== (format === 'xlsx'))
    throw new BadInput(
      `--format ${format} does not fit the name ${output}. Leave out --format, or change the ending.`,
    );
  return { format: format ?? named?.format, csvDelimiter: csvDelimiter ?? named?.csvDelimiter };
}

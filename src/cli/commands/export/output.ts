import { resolve } from 'node:path';
import { BadInput } from '../../errors.js';
import type { Columns } from '../../output/columns.js';
import { type Destination, nowhere } from '../../output/destination.js';
import { replacingFile } from '../../output/replacing-file.js';
import { Results } from '../../output/results.js';
import { STANDARD_STREAM } from '../../paths.js';
import type { Session } from '../../session.js';
import { appendingFile, startOfFile } from './appending-file.js';
import { cannotAppend, layoutOfFile } from './file-layout.js';
import type { Flags } from './flags.js';
import { inTime, pipeWriter } from './pipe-writer.js';

/** Where the lines go. */
export interface Output {
  name: string;
  write(rows: object[]): Promise<void>;
  end(): Promise<void>;
}

/** Only a preview's file is opened here. A feed's is opened by `outputOf`, which knows its columns. */
export async function openOutput(path: string, { preview }: Flags): Promise<Destination> {
  if (!preview) return nowhere;
  if (startOfFile(path).length === 0) return replacingFile(path);
  throw new BadInput(`--preview would replace ${path}. Name a new file, or leave out --output.`);
}

export function outputOf(session: Session, given: Flags, usual: Columns, preview: boolean): Output {
  const flags = { ...given, format: session.results.format };
  const { output: path = STANDARD_STREAM, fields: columns = usual } = flags;
  const into = (results: Results, columns: Columns): Omit<Output, 'name'> => ({
    write: (rows) => results.write(rows, columns),
    // With nothing new, there is still a header.
    end: () => results.write([], columns).then(() => results.end()),
  });
  if (!preview && path !== STANDARD_STREAM) {
    const layout = layoutOfFile(path, startOfFile(path), usual, flags);
    const results = Results.to(appendingFile(path, layout), flags, session.messages);
    return { name: resolve(path), ...into(results, layout.columns) };
  }
  const direct = { name: 'standard output', ...into(session.results, columns) };
  if (preview) return direct;
  // A workbook is written only at the end, after the checkpoints have moved.
  if (flags.format === 'xlsx') throw cannotAppend(flags.format);
  return { ...direct, write: pipeWriter(session, columns), end: () => inTime(session, direct.end()) };
}

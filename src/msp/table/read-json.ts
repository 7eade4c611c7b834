import { fileText } from './file-text.js';
import { refuse, type Source, type UserFile } from './source.js';

/** Parses a JSON file as users save it. An error names the line but quotes nothing, since it may hold a secret. */
export function readJson(source: Source, file: UserFile): unknown {
  // Editors on Windows add a byte order mark.
  const text = typeof file === 'string' ? file.replace(/^\uFEFF/, '') : fileText(source, file, undefined);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (/^[^\n{]+\.json$/i.test(text)) refuse(source, "is a file's name. Pass its bytes, from readFile()");
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    refuse(source, `is not valid JSON${where}. Look for a comment, a stray comma or quote, or a missing end`);
  }
}

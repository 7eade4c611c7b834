import { messageOf } from '../errors/message-of.js';
import { fileText } from './file-text.js';
import { refuse, type Source, type UserFile } from './source.js';

/** Parses a JSON file as users save it. An error names the line but quotes nothing, since it may hold a secret. */
export function readJson(source: Source, file: UserFile): unknown {
  // Editors on Windows add a byte order mark.
  const text = typeof file === 'string' ? file.replace(/^\uFEFF/, '') : fileText(source, file, undefined);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!text.trim()) refuse(source, 'is empty, which is not valid JSON. Save it again');
    if (/^[^\n{]+\.json$/i.test(text)) refuse(source, "is a file's name. Pass its bytes, from readFile()");
    const position = positionOfError(text, messageOf(error));
    const where = position === undefined ? '' : ` at line ${text.slice(0, position).split('\n').length}`;
    refuse(source, `is not valid JSON${where}. Look for a comment, a stray comma or quote, or a missing end`);
  }
}

const BAD_TOKEN = /^Unexpected token '|^".*" is not valid JSON$/s;

/** V8's message gives the position of most errors, but not of a missing end or a bad token. */
function positionOfError(text: string, message: string): number | undefined {
  if (BAD_TOKEN.test(message)) return positionOfBadToken(text);
  const end = text.trimEnd().length;
  if (message.startsWith('Unexpected end')) return end;
  const position = /at position (\d+)/.exec(message)?.[1];
  return position ? Math.min(Number(position), end) : undefined;
}

/** The token ends the shortest start of the text that has it. */
function positionOfBadToken(text: string): number {
  let [without, including] = [0, text.length];
  while (including - without > 1) {
    const middle = (without + including) >> 1;
    if (BAD_TOKEN.test(errorOf(text.slice(0, middle)))) including = middle;
    else without = middle;
  }
  return without;
}

function errorOf(text: string): string {
  try {
    JSON.parse(text);
    return '';
  } catch (error) {
    return messageOf(error);
  }
}

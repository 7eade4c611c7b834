import { visit } from 'jsonc-parser';
import { fileText } from './file-text.js';
import { MAX_JSON_DEPTH, MAX_JSON_VALUES, refusePast } from './limits.js';
import { refuse, type Source, type UserFile } from './source.js';

/** Parses a JSON file as users save it. An error names the line but quotes nothing, since it may hold a secret. */
export function readJson(source: Source, file: UserFile): unknown {
  if (typeof file === 'string' && /^[^\n{]+\.json$/i.test(file))
    refuse(source, "is a file's name. Pass its bytes, from readFile()");
  // Editors on Windows add a byte order mark.
  const text = (
    typeof file === 'string' ? file.replace(/^\uFEFF/, '') : fileText({ ...source, hasNoOptions: true }, file)
  ).trimEnd();
  if (!text) refuse(source, 'is empty, which is not valid JSON. Save it again');

  // JSON.parse has no limits, and does not give the line of every error.
  let [depth, values] = [0, 0];
  const count = (): void => {
    if (++values > MAX_JSON_VALUES) refusePast(source, MAX_JSON_VALUES, 'values');
  };
  const enter = (): void => {
    if (++depth > MAX_JSON_DEPTH) refusePast(source, MAX_JSON_DEPTH, 'levels of nesting');
    count();
  };
  const leave = (): void => void depth--;
  const cure = 'Look for a comment, a stray comma or quote, or a missing end';
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue: count,
      onError: (_code, _offset, _length, line) =>
        refuse(source, `is not valid JSON at line ${line + 1}. ${cure}`),
    },
    { disallowComments: true },
  );
  return JSON.parse(text);
}

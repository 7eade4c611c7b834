// A comment on the line before a block says how to treat it: `exit 3`, `file: staff.csv`, `not run: why` or `break: text`.
const BLOCK = /^(?:<!-- (.*) -->\n)?```(\w*)\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```\n)?/gm;

/** The fenced blocks of a page, in order. A `text` block straight after one is its `output`. */
export const examplesOf = (markdown) =>
  [...markdown.matchAll(BLOCK)].map(([, comment = '', language, code, output]) => ({
    language,
    code,
    output,
    exitCode: Number(/^exit (\d+)$/.exec(comment)?.[1] ?? 0),
    file: /^file: (.+)$/.exec(comment)?.[1],
    brokenBy: /^break: (.+)$/.exec(comment)?.[1],
    isRun: !comment.startsWith('not run: '),
  }));

/** The lines of a block that start the command. */
export const commandLinesOf = ({ code }) =>
  code.split('\n').filter((line) => line.startsWith('workspace-security '));

/** What follows the command's name in such a line, without its quotes. */
export const argumentsOf = (line) =>
  line
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replace(/^"(.*)"$/, '$1'));

/** The lines of an example's output that are not in `printed`. Dates, counts and column widths may differ. */
export function missingLines({ output = '' }, printed) {
  const shape = (text) => text.replace(/\d+/g, '0').replace(/\s+/g, ' ').trim();
  return output.split('\n').filter((line) => line !== '...' && !shape(printed).includes(shape(line)));
}

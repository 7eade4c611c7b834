/** Controls, which can move the cursor, and the marks that reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Text on one line that a terminal only shows. The escapes are JSON's, so JSON keeps its meaning. */
export const escapeLine = (text: string): string =>
  text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The same for text of many lines. Its line ends stay. */
export const escapeLines = (text: string): string =>
  text
    .split(/(\r?\n)/)
    .map((part, index) => (index % 2 === 0 ? escapeLine(part) : part))
    .join('');

const URL_CREDENTIALS = /(?<=:\/\/)\S*@/g;

/** A line for standard error, with no password of a URL in it. */
export const messageLine = (text: string): string => `${escapeLine(text).replace(URL_CREDENTIALS, '')}\n`;

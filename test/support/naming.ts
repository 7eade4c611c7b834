const escaped = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Matches a message that has each of these facts as a complete word, in any order: `naming('pageSize 500')`. */
export const naming = (facts) =>
  new RegExp(
    facts
      .split(' ')
      .map((fact) => `(?=.*(?<!\\w)${escaped(fact)}(?!\\w))`)
      .join(''),
    's',
  );

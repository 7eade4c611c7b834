import { type CustomerIndex, noSuchCustomer } from './customer-index.js';

/**
 * The names in a value that may be a list. A value that fits a customer is one name. "Acme East" may be one customer
 * that is gone, and not Acme and East, so names that only spaces separate are refused unless `onGuess` takes them.
 */
export function namesIn<Entry>(
  index: CustomerIndex<Entry>,
  value: string,
  onGuess?: (names: string[]) => void,
): string[] {
  const fits = (text: string): boolean => index.matching(text).length > 0;
  if (fits(value)) return [value];
  // PowerShell hands `a,b` to npm's launcher as a list, which joins it with spaces.
  const separator = value.includes(',') ? ',' : ' ';
  const pieces = value.split(separator).filter((piece) => piece.trim());
  const [names, otherNames] = waysToGroup(pieces, separator, fits);
  // The miss is reported for the name that is wrong.
  if (!names?.length)
    return separator === ',' && pieces.some(fits) ? pieces.map((piece) => piece.trim()) : [value];
  if (otherNames)
    throw noSuchCustomer(`"${value}" can be read as several lists. Give each customer by itself.`);
  if (separator === ',') return names;

  if (!onGuess && names.some((name) => !index.withId(name) && index.withDomain(name).length === 0))
    throw noSuchCustomer(
      `No customer is called "${value}". If it is a list, write it as "${names.join(',')}", in quotes.`,
    );
  onGuess?.(names);
  return names;
}

/** The customers that the values name, each once. It throws rather than guess. */
export const findEach = <Entry>(index: CustomerIndex<Entry>, values: readonly string[]): Entry[] => [
  ...new Set(values.flatMap((value) => namesIn(index, value)).map((name) => index.find(name))),
];

/** More words than any name has. It keeps a long list quick. */
const MAX_PIECES_IN_NAME = 12;

/** Up to two ways to join neighbouring pieces so that every group fits, since a name may hold the separator. */
function waysToGroup(pieces: string[], separator: string, fits: (text: string) => boolean): string[][] {
  const waysUpTo: string[][][] = [[[]]];
  for (let end = 1; end <= pieces.length; end++) {
    const ways: string[][] = [];
    for (let start = Math.max(0, end - MAX_PIECES_IN_NAME); start < end; start++) {
      const group = pieces.slice(start, end).join(separator).trim();
      if (fits(group)) ways.push(...(waysUpTo[start] ?? []).map((way) => [...way, group]));
    }
    waysUpTo.push(ways.slice(0, 2));
  }
  return waysUpTo.at(-1) ?? [];
}

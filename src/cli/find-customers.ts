import type { CustomerIndex } from '../names/customer-index.js';
import { BadInput } from './errors.js';
import type { Session } from './session.js';

/** The customers that the values of `--customer` name, each once. A value that fits nobody may be a list. */
export function findCustomers<Entry>(
  index: CustomerIndex<Entry>,
  values: string[],
  messages: Session['messages'],
  { willWrite, lookups }: Pick<Session, 'lookups'> & { willWrite?: boolean } = {},
): Entry[] {
  const fits = (text: string): boolean => index.matching(text).length > 0;

  function partsOf(value: string): string[] {
    if (fits(value)) return [value];
    const hasCommas = value.includes(',');
    // PowerShell hands `a,b` to npm's launcher as a list, which joins it with spaces.
    const pieces = value.split(hasCommas ? ',' : ' ').filter((piece) => piece.trim());
    const [parts, otherParts] = waysToGroup(pieces, hasCommas ? ',' : ' ', fits);
    // The miss is reported for the name that is wrong.
    if (!parts?.length) return hasCommas && pieces.some(fits) ? pieces.map((piece) => piece.trim()) : [value];
    if (otherParts)
      throw new BadInput(`"${value}" can be read as several lists. Give --customer once for each customer.`);
    if (hasCommas) return parts;

    // "Acme East" may be one customer that is gone, and not Acme and East.
    const list = `--customer "${parts.join(',')}"`;
    if (willWrite && parts.some((part) => !index.withId(part) && index.withDomain(part).length === 0))
      throw new BadInput(`No customer is called "${value}". If it is a list, put it in quotes: ${list}`);
    messages.tell(`"${value}" was read as ${list}.`);
    return parts;
  }

  return [...new Set(values.flatMap(partsOf).flatMap((text) => findOne(index, text, lookups)))];
}

export const findOne = <Entry>(
  index: CustomerIndex<Entry>,
  text: string,
  lookups: Session['lookups'],
): Entry[] => lookups?.find(index, text) ?? [index.find(text)];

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

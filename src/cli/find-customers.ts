import type { CustomerIndex } from '../names/customer-index.js';
import { namesIn } from '../names/customer-list.js';
import type { Session } from './session.js';

/** The customers that the values of `--customer` name, each once. A run that only reads may guess where a list splits. */
export function findCustomers<Entry>(
  index: CustomerIndex<Entry>,
  values: string[],
  messages: Session['messages'],
  { willWrite, lookups }: Pick<Session, 'lookups'> & { willWrite?: boolean } = {},
): Entry[] {
  const names = values.flatMap((value) => {
    const onGuess = (guess: string[]): void => messages.tell(`"${value}" was read as "${guess.join(',')}".`);
    return namesIn(index, value, willWrite ? undefined : onGuess);
  });
  return [...new Set(names.flatMap((name) => findOne(index, name, lookups)))];
}

export const findOne = <Entry>(
  index: CustomerIndex<Entry>,
  text: string,
  lookups: Session['lookups'],
): Entry[] => lookups?.find(index, text) ?? [index.find(text)];

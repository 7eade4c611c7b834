import { distance } from 'fastest-levenshtein';
import { normalizeDomain } from './domain.js';

export const lowerCase = (text: string): string => text.normalize('NFKC').toLowerCase();

/**
 * The ways to compare text. A loose one is tried only if the close one fits nobody, so "Smith Jones" finds
 * "Smith-Jones" unless there is a "Smith Jones". Accents and words such as "Ltd" always count.
 */
export const SPELLINGS = {
  domain: normalizeDomain,
  /** As a website or the end of an address. Other punctuation stays: a-b.example is not a.b.example. */
  looseDomain: (text: string): string =>
    normalizeDomain(text.trim().replace(/^(https?:\/\/)?(www\.|@)?|\/$/gi, '')),
  name: (text: string): string =>
    lowerCase(text)
      .replaceAll('’', "'")
      .replace(/[\s.,]+/g, ' ')
      .trim(),
  /** Without punctuation, some of which a file's name cannot hold. */
  looseName: (text: string): string =>
    lowerCase(text)
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim(),
};
export type Spelling = keyof typeof SPELLINGS;

export const withoutAccents = (text: string): string =>
  SPELLINGS.looseName(text).normalize('NFD').replace(/\p{M}/gu, '');

/** From 0 to 1. Words that only one side has do not count, so "Harbor" is near "Harbor Dental". */
export function shareMistyped(typed: string, name: string): number {
  if (!name) return 1;
  const [short, long] = typed.length <= name.length ? [typed, name] : [name, typed];
  const wordStarts = [...long.matchAll(/(?<=^| )\S/g)].map(({ index }) => index);
  const parts = wordStarts.map((start) => long.slice(start, start + short.length));
  // Half an edit puts a part of a name behind a complete name that is as close.
  const edits = parts.reduce(
    (fewest, part) => Math.min(fewest, distance(short, part) + 0.5),
    distance(short, long),
  );
  return edits / short.length;
}

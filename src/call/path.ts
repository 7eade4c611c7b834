import * as z from 'zod';

/** A path whose ids are still to be checked and encoded. */
export interface PathTemplate {
  parts: readonly string[];
  ids: readonly unknown[];
}

export const path = (parts: TemplateStringsArray, ...ids: string[]): PathTemplate => ({ parts, ids });

type QueryValue = string | number | boolean;
export type Query = Record<string, QueryValue | readonly QueryValue[] | undefined>;

// Half of a surrogate pair has no UTF-8 form, so it cannot travel as the same text.
export const isEncodable = (text: string): boolean => !/\p{Surrogate}/u.test(text);

/** URL parsers resolve `.` and `..` however they are encoded, and an empty id names the whole collection. */
export const Segment = z
  .string()
  .refine(
    (id) => !/^\.{0,2}$/.test(id) && isEncodable(id),
    'must be well-formed text, and not empty, "." or ".."',
  );

export const fillPath = (path: string | PathTemplate, check: (id: unknown) => string): string =>
  typeof path === 'string'
    ? path
    : path.parts.reduce((filled, part, n) => filled + encodeURIComponent(check(path.ids[n - 1])) + part);

/** Spaces become `%20` rather than `+`, which not every server reads back as a space. */
export function queryString(...queries: Query[]): string {
  let text = '';
  for (const query of queries) {
    for (const [name, values = []] of Object.entries(query)) {
      for (const value of typeof values === 'object' ? values : [values]) {
        text += `${text ? '&' : '?'}${encodeURIComponent(name)}=${encodeURIComponent(value)}`;
      }
    }
  }
  return text;
}

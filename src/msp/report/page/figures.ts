import { type Content, html, type Markup } from './markup.js';

export const NOT_READ = 'Could not be read';

/** A large figure with its title and a note. `null` is one that could not be read. */
export const headline = (title: string, value: string | null, note: Content): Markup =>
  html`<div><dt>${title}</dt><dd class="value">${value ?? '–'}</dd><dd>${value === null ? NOT_READ : note}</dd></div>`;

export const table = (titles: string[], rows: Content[][], kind = 'list'): Markup =>
  html`<table class="${kind}"><thead><tr>${titles.map((title) => html`<th>${title}</th>`)}</tr></thead>
<tbody>${rows.map(
    (cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>
`,
  )}</tbody></table>`;

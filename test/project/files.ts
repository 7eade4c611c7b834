import { readdirSync, readFileSync } from 'node:fs';

export const read = (path) => readFileSync(path, 'utf8');

/** The files at any depth of a folder, with forward slashes on Windows too. */
export const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`);

/** The pages of the manual. docs/reference is generated. */
export const PAGES = [
  'README.md',
  ...filesIn('docs', '.md').filter((page) => !page.startsWith('docs/reference/')),
];

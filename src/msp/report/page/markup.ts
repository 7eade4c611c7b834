import { htmlEscape } from 'escape-goat';

/** HTML that is safe to put in a page. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | Content[];

/** Control characters, and those that turn the text around them backwards. */
const INVISIBLE = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  return content || content === 0 ? htmlEscape(String(content).replace(INVISIBLE, '')) : '';
}

/** A template tag that escapes every value but other markup, so that the service's text can only be text. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...values.map(render)));

import { htmlEscape } from 'escape-goat';
import { escapeLine } from '../../output/escape.js';

/** HTML that is safe to put in a page. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  return content || content === 0 ? htmlEscape(escapeLine(String(content))) : '';
}

/** A template tag that escapes every value but other markup, so that the service's text can only be text. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...values.map(render)));

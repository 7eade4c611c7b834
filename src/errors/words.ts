/** An option that a message names. `inCode` is how the message spells it. */
export interface NamedOption {
  option: string;
  value?: true | string | number | Record<string, string> | undefined;
  inCode: string;
}

/** A message that keeps the options that it names apart from its text, so that the command can call them by their flags. */
export class Words {
  constructor(readonly parts: readonly (string | NamedOption)[]) {}

  spell(nameOf: (named: NamedOption) => string): string {
    return this.parts.map((part) => (typeof part === 'string' ? part : nameOf(part))).join('');
  }

  toString(): string {
    return this.spell(({ inCode }) => inCode);
  }
}

export type Message = string | Words;

export const joinWords = (messages: readonly (Message | number)[], separator = ''): Words =>
  new Words(
    messages.flatMap((message, at) => [
      at === 0 ? '' : separator,
      ...(message instanceof Words ? message.parts : [String(message)]),
    ]),
  );

/** A template in which `option(…)` and other `Words` stay data. */
export const words = (texts: TemplateStringsArray, ...values: (Message | number)[]): Words =>
  joinWords(texts.flatMap((text, at) => [text, values[at] ?? '']));

function literal(value: NonNullable<NamedOption['value']>): string {
  if (typeof value !== 'object') return typeof value === 'string' ? `'${value}'` : String(value);
  const fields = Object.entries(value).map(([key, text]) => `${key}: '${text}'`);
  return `{ ${fields.join(', ')} }`;
}

/** Reads `the timeZone option`, or with a value `skipInvalid: true`. */
export const option = (name: string, value?: NamedOption['value']): Words =>
  new Words([
    {
      option: name,
      value,
      inCode: value === undefined ? `the ${name} option` : `${name}: ${literal(value)}`,
    },
  ]);

/** Reads `timeZone`, as at the start of a sentence. */
export const optionName = (name: string): Words => new Words([{ option: name, inCode: name }]);

const WORDS = Symbol.for('workspace-security-sdk.words');

/** Lets an error, or a result with a `message`, carry that message's words. They show in no JSON, spread or log. */
export const withWords = <Holder extends object>(holder: Holder, message: Message): Holder =>
  Object.defineProperty(holder, WORDS, { value: message, configurable: true });

/** The message of an error or a result, with its options as data if it has any. */
export function wordsOf(holder: unknown): Message {
  if (holder instanceof Words) return holder;
  const { [WORDS]: carried, message } = Object(holder) as { [WORDS]?: Message; message?: unknown };
  // A stage may have added to the message since.
  if (carried && typeof message === 'string' && message.startsWith(String(carried)))
    return words`${carried}${message.slice(String(carried).length)}`;
  return typeof message === 'string' ? message : String(holder);
}

import { type CustomerBaseline, type DesiredCustomers, parseCustomers } from '../../../msp/index.js';
import { BadInput, withFileName } from '../../errors.js';
import type { FileFlags } from '../../flags/shared.js';
import type { Surroundings } from '../../session.js';

/** Reads one desired state from its files, such as a baseline in JSON and a CSV of customers. */
export async function readBaseline(
  surroundings: Surroundings,
  files: string[],
  flags: FileFlags,
): Promise<DesiredCustomers> {
  const joined: DesiredCustomers = {};
  for (const file of files) {
    // Beside a spreadsheet's CSV, the encoding is meant for that file.
    const isPlainJson = files.length > 1 && /\.json$/i.test(file);
    const { baseline, self, customers } = await readOne(surroundings, file, isPlainJson ? {} : flags);
    if ((baseline && joined.baseline) || (self && joined.self))
      throw new BadInput(
        `${file} states ${baseline && joined.baseline ? 'baseline' : 'self'} a second time. Keep it in one file.`,
      );
    joined.baseline ??= baseline;
    joined.self ??= self;
    if (customers) joined.customers = [...(joined.customers ?? []), ...customers];
  }
  return joined;
}

/** In a webhook's URL, secret and headers, `${NAME}` stands for that variable. */
async function readOne(
  { files, env, messages }: Surroundings,
  file: string,
  { encoding, delimiter }: FileFlags,
): Promise<DesiredCustomers> {
  const bytes = await files.readBytes(file);
  const { baseline, self, customers } = await withFileName(file, () =>
    parseCustomers(bytes, { encoding, delimiter, onRead: (reading) => messages.tell(`${file}: ${reading}`) }),
  );

  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      // A baseline from someone else must not be able to send our credentials to a webhook.
      if (/^(SECURITY_API|WORKSPACE_SECURITY)_/i.test(name))
        throw new BadInput(`${file} uses ${name}, which is not for webhooks. Use a variable of your own.`);
      const value = env[name];
      if (!value)
        throw new BadInput(`${file} needs the variable ${name}. Set it, or put it in the env file.`);
      return value;
    });
  const filled = <State extends CustomerBaseline>(state: State): State => ({
    ...state,
    webhooks: state.webhooks?.map(({ url, secret, headers, ...rest }) => ({
      ...rest,
      url: fill(url),
      secret: fill(secret),
      headers:
        headers && Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)])),
    })),
  });
  return {
    baseline: baseline && filled(baseline),
    self: self && filled(self),
    customers: customers?.map(filled),
  };
}

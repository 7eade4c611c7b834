import { fstatSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { devNull, homedir } from 'node:os';
import { resolve } from 'node:path';
import type { CommandUnknownOpts } from 'commander';
import { BadInput } from './errors.js';

/** In place of a file's name: standard input or standard output. */
export const STANDARD_STREAM = '-';

/** A flag or an argument takes a path if its placeholder is one of these. */
const PLACEHOLDER = /\b(files?|folder|path|plan)\b/;

/** Expands `~` in every path of the command line. No shell does so in `--flag=~/x`, and cmd.exe never does. */
export function expandPaths(command: CommandUnknownOpts): void {
  for (const owner of [command, command.parent ?? command]) {
    for (const option of owner.options) {
      const name = option.attributeName();
      const value = owner.getOptionValue(name);
      if (value && PLACEHOLDER.test(option.flags.split(' ').at(-1) ?? ''))
        owner.setOptionValue(name, expand(value));
    }
  }
  for (const [at, argument] of command.registeredArguments.entries())
    if (PLACEHOLDER.test(argument.name())) command.processedArgs[at] = expand(command.processedArgs[at]);
}

function expand(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(expand);
  if (typeof value !== 'string') return value;
  // Node gives Windows full paths, in which NUL is an ordinary name: that of a file which Explorer cannot delete.
  return process.platform === 'win32' && /^nul$/i.test(value) ? devNull : expandHome(value);
}

export const expandHome = (path: string): string =>
  path.replace(/^~(?=$|[/\\])/, () => {
    const home = homeFolder();
    if (home) return home;
    throw new BadInput(`${path} starts with ~, but this user has no home folder. Give the full path.`);
  });

function homeFolder(): string {
  try {
    return homedir();
  } catch {
    return '';
  }
}

export const STANDARD_ERROR = 'standard error';

/**
 * Equal for two names of one file, whatever their letter case or the links on the way. Any name of our own output,
 * such as /dev/stdout, gives `STANDARD_STREAM` or `STANDARD_ERROR`.
 */
export async function identityOf(path: string): Promise<string> {
  if (path === STANDARD_STREAM) return path;
  const file = await stat(path, { bigint: true }).catch(() => undefined);
  // A file that is still to be made has only its name, and some network drives number no files.
  if (!file?.ino) return resolve(path).toLowerCase();
  const isOpenAs = (descriptor: number): boolean => {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    return dev === file.dev && ino === file.ino && !file.isCharacterDevice();
  };
  if (isOpenAs(1)) return STANDARD_STREAM;
  return isOpenAs(2) ? STANDARD_ERROR : `${file.dev}:${file.ino}`;
}

import type { CommandUnknownOpts } from 'commander';

/** Refuses the values that the parser would take in silence, though they cannot be what the user meant. */
export function refuseDoubtfulValues(command: CommandUnknownOpts): void {
  for (const option of command.options) {
    // Scripts set a format in an alias, and override it later on the line.
    const takesOne = !('collects' in (option.parseArg ?? {})) && option.long !== '--format';
    let earlier: string | undefined;
    command.on(`option:${option.name()}`, (value: unknown) => {
      if (typeof value !== 'string') return;
      // An unset shell variable leaves a flag with empty text, or with the next flag, such as `--mock`, as its value.
      if (/^(--|$)/.test(value)) command.error(`${option.long} has no value. Give it one, or leave it out.`);
      if (takesOne && value !== (earlier ?? value))
        command.error(`${option.long} takes one value, and was given two. Keep one.`);
      earlier = value;
    });
  }
}

import tab from '@bomb.sh/tab/commander';
import type { Command, CommandUnknownOpts } from 'commander';
import { NAME } from '../../flags/global.js';
import type { Host } from '../../host.js';

const DESCRIPTION = 'print the script that turns on Tab completion in a shell';

const HOW_TO_LOAD = `
Add one line to your shell's profile:
  bash        eval "$(${NAME} completion bash)"
  zsh         eval "$(${NAME} completion zsh)"
  fish        ${NAME} completion fish | source
  PowerShell  ${NAME} completion powershell | Out-String | Invoke-Expression`;

/** The library's answer to a Tab press when it has no word to offer. It tells the shell to offer no file either. */
const NOTHING = ':4\n';
const OFFER_FILES = ':0\n';

/** The library's script needs a function of the bash-completion package, and its `readonly` lines fail a second load. */
const forBash = (script: string): string => `${script.replace(/^readonly /gm, '')}
__workspace_security_tab() {
    declare -F _get_comp_words_by_ref >/dev/null && { __workspace_security_complete; return; }
    printf '\\n%s\\n' 'Tab completion needs the package bash-completion. Install it, and open a new shell.' >&2
}
complete -o default -F __workspace_security_tab ${NAME}
`;

/**
 * Adds `completion`, and the hidden `complete` that its scripts call at each Tab press. Call it after the other
 * commands are added. The two do not go through the runner, which takes too long to load.
 */
export function addCompletion(program: CommandUnknownOpts, stdout: Host['stdout']): void {
  const words = tab(program as Command, { completionCommandName: 'completion' });
  const [completion, complete] = program.commands.slice(-2) as [Command<[string]>, Command<[string[]]>];
  Object.assign(words.commands.get('completion') ?? {}, { description: DESCRIPTION });

  completion
    .description(DESCRIPTION)
    .configureHelp({ showGlobalOptions: false })
    .addHelpText('after', HOW_TO_LOAD)
    .action((shell: string) => {
      if (program.getOptionValue('output')) completion.error('completion does not take --output.');
      const script = printedBy(() => words.setup(NAME, NAME, shell));
      stdout.write(shell === 'bash' ? forBash(script) : script);
    });
  complete.action((typed: string[]) => {
    const answer = printedBy(() => words.parse(typed));
    stdout.write(answer === NOTHING ? OFFER_FILES : answer);
  });
}

/** The library gives its text only to `console.log`. */
function printedBy(work: () => void): string {
  const { log } = console;
  let text = '';
  console.log = (line: string) => {
    text += `${line}\n`;
  };
  try {
    work();
  } finally {
    console.log = log;
  }
  return text;
}

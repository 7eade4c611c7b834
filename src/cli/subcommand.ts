import type { ArgumentsOf, Declared, FlagsOf, Format } from './flags/global.js';
import type { Destination } from './output/destination.js';
import type { Session, Surroundings } from './session.js';

/** A command's `flags.ts`. It imports nothing heavy, because `--help` loads every one. */
interface Declaration<Declare extends Declared> {
  command: Declare;
  /** Command lines for `--help`, without the program's name. */
  examples: string[];
}

/** What `run` gets first, by how the command uses tenants. */
interface Given {
  /** A second `-e` is refused. */
  oneTenant: Session;
  /** The command only reads, and runs once for each `-e`. */
  eachTenant: Session;
  /** The command only reads, and runs once. It gets at least one session. */
  allTenants: [Session, ...Session[]];
  noTenant: Surroundings;
}

/** A command's `run.ts`. */
interface Code<Use extends keyof Given, Flags, Arguments extends unknown[]> {
  run: (given: Given[Use], flags: Flags, ...args: Arguments) => Promise<void>;
  /** In place of the table. */
  defaultFormat?: Format;
  /** Opens `--output`, for a command that does not simply replace the file. */
  openOutput?: (path: string, flags: Flags & { format: Format }) => Promise<Destination>;
}

export interface Subcommand extends Declaration<Declared> {
  use: keyof Given;
  load(): Promise<Code<keyof Given, object, unknown[]>>;
}

/** Joins a command's declaration to its code, and has the compiler check that they agree. */
export const subcommand = <Use extends keyof Given, Declare extends Declared>(
  { command, examples }: Declaration<Declare>,
  use: Use,
  load: () => Promise<Code<NoInfer<Use>, FlagsOf<NoInfer<Declare>>, ArgumentsOf<NoInfer<Declare>>>>,
): Subcommand => ({ command, examples, use, load: load as unknown as Subcommand['load'] });

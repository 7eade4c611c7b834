import { parse } from 'node:path';
import { connectToMock, connectToTenant, tenantKey } from './connect.js';
import { readEnvironment } from './environment.js';
import { BadInput } from './errors.js';
import type { GlobalFlags } from './flags/global.js';
import { OutputFailed } from './output/destination.js';
import type { Session, Surroundings } from './session.js';
import { SharedLookups } from './shared-lookups.js';
import type { Subcommand } from './subcommand.js';

type OpenSession = Session & { close?(): unknown };
type Work = (given: Surroundings | Session | [Session, ...Session[]]) => Promise<void>;

export const tenantNameOf = (envFile: string): string => parse(envFile).name;

/** Connects to the tenants of `-e`, runs `work` as the command uses them, and closes what it opened. */
export async function withTenants(
  use: Subcommand['use'],
  flags: GlobalFlags,
  surroundings: Surroundings,
  work: Work,
): Promise<void> {
  const envFiles = [...new Set(flags.envFile)];
  if (envFiles.length > 1 && (use === 'oneTenant' || use === 'noTenant' || flags.apply))
    throw new BadInput('This command takes one --env-file, and was given several. Run it once for each.');
  if (use === 'noTenant')
    return work({ ...surroundings, env: await readEnvironment(surroundings, envFiles[0]) });
  if (flags.mock)
    surroundings.messages.tell(
      'This is the mock. Its data and state are new in each run, and no tenant is contacted.',
    );

  const sessions: OpenSession[] = [];
  try {
    if (envFiles.length > 1) await openEach(envFiles, flags, surroundings, sessions);
    else sessions.push(await open(envFiles[0], undefined, flags, surroundings));

    const lookups = envFiles.length > 1 ? new SharedLookups() : undefined;
    for (const session of sessions) session.lookups = lookups;
    const [first, ...others] = sessions;
    if (first && use === 'allTenants') await work([first, ...others]);
    else for (const session of sessions) await isolateFailure(session, () => work(session));
    // The customer may be in the tenant that failed.
    if (surroundings.messages.isSuccess) lookups?.refuseMisses();
  } finally {
    for (const session of sessions) await session.close?.();
  }
}

/** In a run over several tenants, one's failure is reported and stops no other. */
export async function isolateFailure(
  { tenant, messages, signal }: Pick<Session, 'tenant' | 'messages' | 'signal'>,
  work: () => Promise<unknown>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (tenant === undefined || signal.aborted || error instanceof OutputFailed) throw error;
    messages.fail(error);
  }
}

async function openEach(
  envFiles: string[],
  flags: GlobalFlags,
  surroundings: Surroundings,
  sessions: OpenSession[],
): Promise<void> {
  const named = new Map(envFiles.map((file) => [tenantNameOf(file), file]));
  if (named.size < envFiles.length)
    throw new BadInput('Two env files have the same name, which is what tells tenants apart. Rename one.');
  for (const [tenant, file] of named) {
    const messages = surroundings.messages.ofTenant(tenant);
    const own = { ...surroundings, tenant, messages, results: surroundings.results.ofTenant(tenant) };
    await isolateFailure(own, async () => sessions.push(await open(file, tenant, flags, own)));
  }
  // Its customers would be counted twice.
  if (!flags.mock && new Set(sessions.map(({ client }) => tenantKey(client))).size < sessions.length)
    throw new BadInput('Two env files are for the same tenant. Leave one out.');
}

async function open(
  envFile: string | undefined,
  tenant: string | undefined,
  flags: GlobalFlags,
  surroundings: Surroundings,
): Promise<OpenSession> {
  const { signal, messages } = surroundings;
  const env = await readEnvironment(surroundings, envFile);
  const options = { readOnly: !flags.apply, rateLimit: flags.rateLimit };
  const connect = flags.mock ? connectToMock : connectToTenant;
  const connection = await connect(options, flags, { ...surroundings, env }, envFile);
  return {
    ...surroundings,
    ...connection,
    env,
    tenant,
    coverage: new Map(),
    job: { signal, onProgress: messages.progress },
  };
}

import * as z from 'zod';

// Stored data: a change to this shape needs a new version of the list of jobs, which must still read this one.
export const ListedJob = z.object({
  name: z.string(),
  /** The user chose the name, so the job is never resumed unasked, and never expires. */
  isNamed: z.boolean(),
  /** As it is typed, such as `devices deviceState restart`. */
  action: z.string(),
  /** The name of its journal. */
  journal: z.string(),
  status: z.enum(['unfinished', 'finished', 'replaced']),
  startedAt: z.number(),
  /** When a run last began or ended. */
  lastRunAt: z.number(),
  /** The workspaces that a run could not read, and no later one has. Their records are still to be done. */
  unread: z.array(z.string()).optional(),
});
export interface ListedJob extends z.infer<typeof ListedJob> {}

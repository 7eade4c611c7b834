/** One line that counts a job's records by status. `dryRun` is the flag of `apply`, which needs no `--apply`. */
export function summarize(records: readonly { status: string }[], dryRun = false): string {
  const counts = new Map<string, number>();
  for (const { status } of records) counts.set(status, (counts.get(status) ?? 0) + 1);
  if (counts.size === 0) return 'No changes.';
  const line = [...counts].map(([status, count]) => `${count} ${status.replaceAll('_', ' ')}`).join(', ');
  const cure = dryRun ? 'leave out --dry-run' : 'add --apply';
  return counts.has('planned') ? `${line}. Nothing was changed: ${cure} to do it.` : `${line}.`;
}

export { memoryStore as newStore } from '../../../src/cli/state/memory-store.js';

export const statuses = ({ results }) => results.map(({ status }) => status);

export function tally(report) {
  const counts = {};
  for (const status of statuses(report)) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

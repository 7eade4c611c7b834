export { type ActionOnDevices, actOnDevices } from './act-on-devices.js';
export { actOnTickets } from './act-on-tickets.js';
export { actOnUsers } from './act-on-users.js';
export { type Job, type JobOptions, type JobRecord, listJobs, readJob, removeJob } from './jobs.js';
export type { ActionOptions, ActionReport, ActionResult, RecordsToActOn, UnfinishedJob } from './options.js';
export type { UserActionName, UserToActOn } from './user-actions.js';

export type { FilterWarning } from './filter.js';
export { type FoundRecord, findRecords } from './find-records.js';
export { type AuditLogFilters, listAuditLogs } from './list-audit-logs.js';
export { type DeviceFilters, listDevices } from './list-devices.js';
export { type AdminFilters, listAdmins, listUsers, type UserFilters } from './list-people.js';
export { listTickets, type TicketFilters } from './list-tickets.js';
export type { RecordList } from './record-list.js';

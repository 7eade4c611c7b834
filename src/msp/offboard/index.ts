export { type OffboardOptions, type OffboardResult, offboardCustomer } from './offboard-customer.js';
export type { CustomerRecords } from './read-records.js';

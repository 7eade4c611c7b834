export { type CustomerReportOptions, customerReports } from './customer-reports.js';
export type { CustomerReport } from './report-row.js';

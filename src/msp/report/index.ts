export { type CustomerReportOptions, type CustomerReports, customerReports } from './customer-reports.js';
export type { CustomerReport } from './report-row.js';
export { type ReviewPage, type ReviewPageOptions, reviewPage } from './review-page.js';

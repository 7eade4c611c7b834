import * as z from 'zod';
import type { CallOptions } from '../call/call-options.js';
import { ListParams } from '../paging/page.js';
import type { PagedList } from '../paging/paged-list.js';
import { listEndpoint } from './list-endpoint.js';
import { Resource } from './resource.js';

/** The service documents none of its fields, so it comes back untouched. */
export const AuditLogRecord = z.looseObject({});
export interface AuditLogRecord extends z.infer<typeof AuditLogRecord> {}

// No id is documented, but one is used where records have it.
const search = listEndpoint('/v1/audit-logs/search', ListParams, AuditLogRecord, 'id');

export class AuditLogs extends Resource {
  /** Lists this workspace's audit log. No filter is documented; pass any that you know in `options.query`. */
  search(params?: ListParams, options?: CallOptions): PagedList<AuditLogRecord> {
    return this.paged('auditLogs.search', search, params, options);
  }
}

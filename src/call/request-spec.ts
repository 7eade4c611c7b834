import type { Schema } from '../schema/validation.js';
import type { Query } from './path.js';

/** What a method says about one request and its reply. */
export interface RequestSpec<Result> {
  query?: Query | undefined;
  body?: unknown;
  returns?: Schema<Result> | undefined;
  /** Brings the forms that the service may send to the one that `returns` describes. */
  reshape?: (body: unknown) => unknown;
  /** Whether a mismatched body is still of use under `responseValidation: 'warn'`. Any object is, by default. */
  usable?: (body: unknown) => boolean;
  /** Values in the request that must not come back in an error. */
  secrets?: string[];
  /** Replaces the caller's signal. */
  signal?: AbortSignal;
  workspaceOptional?: boolean;
  /** A 2xx alone does not show that the change was made. */
  verdictInBody?: boolean;
  /** `returns` is the caller's own schema, and a write's reply may be any text, not only JSON or a few words. */
  isRaw?: boolean;
  /** A read that prepares this call's write. */
  preparatory?: boolean;
}

import { printsAs } from '../platform/printing.js';

export interface Difference {
  /** Such as `items[].email`. */
  field: string;
  expected: string;
  found: string;
}

export interface OperationCheck {
  operation: string;
  /** `failed` is any error but a 403 or a mismatch. `skipped` means that there was no record to check. */
  status: 'matches' | 'differs' | 'unknown_fields' | 'forbidden' | 'skipped' | 'failed';
  differences: Difference[];
  /** Names only. A name that could itself be data is shown as `*`. */
  unknownFields: string[];
  /** For lists. `untested` means that there were too few records to tell. */
  paging?: 'honoured' | 'page_ignored' | 'page_size_ignored' | 'untested';
  note?: string;
}

/** It holds field names, types, error codes and statuses, and no values. `String(report)` is its text. */
export interface ContractReport {
  /** Something matched, nothing differs or failed, and no list ignores paging. */
  ok: boolean;
  operations: OperationCheck[];
}

const ignoresPaging = ({ paging }: OperationCheck): boolean =>
  paging === 'page_ignored' || paging === 'page_size_ignored';

export function toReport(operations: OperationCheck[]): ContractReport {
  const has = (...statuses: string[]): boolean => operations.some(({ status }) => statuses.includes(status));
  const ok = has('matches', 'unknown_fields') && !has('differs', 'failed') && !operations.some(ignoresPaging);
  const text = [
    ...operations.flatMap(describe),
    ok ? 'The contract holds for all that was checked.' : 'The contract check did not pass.',
  ];
  return printsAs({ ok, operations }, () => text.join('\n'));
}

function describe({ operation, status, differences, unknownFields, paging, note }: OperationCheck): string[] {
  return [
    `${operation.padEnd(26)}${[status, paging && `paging ${paging}`, note].filter(Boolean).join('; ')}`,
    ...differences.map(({ field, expected, found }) => `  ${field}: expected ${expected}, found ${found}`),
    ...unknownFields.map((field) => `  ${field}: unknown field`),
  ];
}

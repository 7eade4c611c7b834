import { BadInput } from './errors.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'access is denied. Check its permissions',
  EPERM: 'access is denied. Close it in other programs, and check its permissions',
  EBUSY: 'another program has it open. Close it there',
  EROFS: 'its disk is read-only. Name a file on another',
};

/** For `catch`: turns the system's error into one that names the file and the cure. */
export const cannot =
  (verb: 'read' | 'write', path: string) =>
  ({ code = '', message }: NodeJS.ErrnoException): never => {
    throw new BadInput(`Cannot ${verb} ${path}: ${REASONS[code] ?? message}.`);
  };

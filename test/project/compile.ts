import ts from 'typescript';
import { read } from './files.js';

/** A program of these files, with the project's settings. It checks only what it is asked about. */
export function compile(files, changes = {}) {
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(read('tsconfig.json')), ts.sys, process.cwd());
  return ts.createProgram(files, { ...options, ...changes });
}

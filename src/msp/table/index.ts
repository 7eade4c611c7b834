export type { FileReading } from '../../table/reading.js';

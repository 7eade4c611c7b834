import { readFileSync } from 'node:fs';
import { parseRoster } from '../dist/msp.js';

const bytes = readFileSync(process.argv[2]);
const start = performance.now();
const { users } = parseRoster(bytes, { activeOnly: true });
const ms = performance.now() - start;
globalThis.gc();
const heldMb = process.memoryUsage().heapUsed / 1e6;
console.log(JSON.stringify({ people: users.length, ms, heldMb }));

export { readById } from '../../names/read-by-id.js';

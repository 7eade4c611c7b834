import { ConfigurationError } from '../../index.js';

/** The state cannot be reached at all, whichever customer it is for. */
export class NoState extends ConfigurationError {}

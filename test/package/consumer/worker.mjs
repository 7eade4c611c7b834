import * as entries from './entries.mjs';
import shared from './job.cjs';

export default {
  async test(_controller, env) {
    await shared.job(entries, env.connection);
  },
};

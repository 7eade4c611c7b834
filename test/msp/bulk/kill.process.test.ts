import { fileStore } from 'workspace-security-sdk/stores';
import { killSuite } from './kill-suite.js';
import { tempFolder } from './support.js';

killSuite(() => {
  const folder = tempFolder();
  return { name: 'restart', store: fileStore(folder), folder };
});

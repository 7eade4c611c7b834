// Makes as many calls as it is told, one after another, and answers with the CPU time of each.
import { CLIENTS } from './clients.js';

const { get } = CLIENTS[process.argv[2]]();

process.on('message', async (calls) => {
  const before = process.cpuUsage();
  for (let n = 0; n < calls; n++) await get();
  const { user, system } = process.cpuUsage(before);
  process.send({ microseconds: (user + system) / calls });
});

// Eight servers, a collector and a dashboard on one data directory, through 10,000 calls.
import { crowd } from "../../test/support/crowd.ts";
import { memoryMb, printTable, time } from "../support/measure.ts";

const [SERVERS, STAGES, CALLS_A_STAGE] = [8, 5, 250];

export default async function load() {
  await using all = await crowd(SERVERS);
  const stages = [];
  for (let stage = 1; stage <= STAGES; stage++) {
    const ms = await time(() => all.work(CALLS_A_STAGE));
    stages.push({
      "calls so far": stage * SERVERS * CALLS_A_STAGE,
      "calls a second": (SERVERS * CALLS_A_STAGE * 1000) / ms,
      "largest server, MB": Math.max(...all.servers.map(({ pid }) => memoryMb(pid, "VmRSS"))),
    });
  }
  printTable(stages);
  printTable([await all.audit()]);
}

import { type Caller, serveJobs } from "../threads/serve.ts";
import { filesTaken, type Share } from "./folder-index.ts";
import { type Made, segmentBuilder } from "./segment.ts";

const jobs = {
  index(share: Share, { report }: Caller<Made>) {
    const builder = segmentBuilder(share.origin, report);
    for (const file of filesTaken(share)) builder.add(file);
    builder.flush();
  },
};
export type IndexerJobs = typeof jobs;

serveJobs(jobs);

import { parentPort, workerData } from "node:worker_threads";
import { filesTaken, type Share } from "../code/folder-index.ts";
import { segmentBuilder } from "../code/segment.ts";

const share: Share = workerData;
const builder = segmentBuilder(share.origin, (made) => parentPort?.postMessage(made));
for (const file of filesTaken(share)) builder.add(file);
builder.flush();

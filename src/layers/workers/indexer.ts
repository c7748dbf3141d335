import { parentPort, workerData } from "node:worker_threads";
import { filesTaken, type Share } from "../code/index/build-segments.ts";
import { segmentBuilder } from "../code/index/segment-builder.ts";

const share: Share = workerData;
const builder = segmentBuilder(share.origin, (made) => parentPort?.postMessage(made));
for (const file of filesTaken(share)) builder.add(file);
builder.flush();

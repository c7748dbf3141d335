import { launch } from "../../bin/launch.js";

await launch(() => import("./commands/local-worker.ts"));

import { launch } from "../../bin/launch.js";

await launch(() => import("./commands/doctor.ts"));

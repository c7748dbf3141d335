import { serveJobs } from "../threads/serve.ts";
import { parserRuntime } from "./parser.ts";
import { requests } from "./requests.ts";

serveJobs(requests);
// Nearly every request parses, and a thread that was started early has time to spare. If this fails, `parse` finds out.
parserRuntime().catch(() => {});

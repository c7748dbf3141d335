import { writeFileSync } from "node:fs";
import { bridgeTools, instructions } from "../../src/programs/tools/bridge.ts";
import { catalogOf } from "../../src/programs/tools/catalog.ts";
import { workerInstructions, workerTools } from "../../src/programs/local-worker/tools.ts";

/** The server answers `tools/list` from this file, before it has loaded Effect or any tool. */
export default function writeCatalog() {
  const catalog = {
    bridge: { instructions, tools: catalogOf(bridgeTools) },
    worker: { instructions: workerInstructions, tools: catalogOf(workerTools) },
  };
  writeFileSync("dist/assets/catalog.json", JSON.stringify(catalog));
}

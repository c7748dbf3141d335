import { writeFileSync } from "node:fs";
import { bridgeTools } from "../../src/programs/tools/bridge.ts";
import { bridgeCatalog, declarationOf } from "../../src/programs/tools/catalog.ts";
import { localWorkerInstructions, localWorkerTools } from "../../src/programs/local-worker/tools.ts";

/** The server answers `tools/list` from this file, before it has loaded Effect or any tool. */
export default function writeCatalog() {
  const catalog = {
    bridge: bridgeCatalog(bridgeTools, true),
    bridgeWithoutModel: bridgeCatalog(bridgeTools, false),
    worker: { instructions: localWorkerInstructions, tools: localWorkerTools.map((tool) => declarationOf(tool)) },
  };
  writeFileSync("dist/assets/catalog.json", JSON.stringify(catalog));
}

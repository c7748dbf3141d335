// `benchmark --paired` on every real model that has been imported.
import { scratch } from "../../test/support/scratch.ts";
import { realModels } from "../support/real-models.ts";

export default async function paired() {
  await using ollama = await realModels();
  if (ollama.names.length === 0) return;
  await using box = scratch({ env: ollama.env });
  const { stdout, stderr, code } = await box.cli(["benchmark", "--paired"]);
  if (code !== 0) throw new Error(stderr);
  console.log(stdout);
}

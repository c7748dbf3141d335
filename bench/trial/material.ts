// The tasks' material is built once, in the benchmarks' cache. None of it is kept in the project.
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { benchFolder } from "../support/measure.ts";
import { loadSet } from "./task.ts";

/** Builds what is missing of a set's material, and returns the tasks without their answers. */
export async function prepare(set: string) {
  return [...(await loadSet(set))].map(([id, { prompt, material: build }]) => {
    const material = join(benchFolder("trial/material"), id);
    if (!existsSync(material)) {
      rmSync(`${material}.part`, { recursive: true, force: true });
      build(benchFolder(`trial/material/${id}.part`));
      renameSync(`${material}.part`, material);
    }
    return { id, prompt, material };
  });
}

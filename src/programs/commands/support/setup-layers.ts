import { Layer } from "effect";
import { hostLayer } from "../../../layers/setup/host.ts";
import { installationLayer } from "../../../layers/setup/installation.ts";

/** What `setup`, `doctor` and `codex-config` all need. */
export const machineLayer = Layer.merge(hostLayer, installationLayer);

// Runs one of the project's tools under a supported Node: node bin/with-node.js TOOL [ARG...]
import { delimiter, dirname, join } from "node:path";
import { nodeIsSupported } from "./launch.js";
import { handOver, newerNode } from "./node-runtime.js";

const root = dirname(import.meta.dirname);
const node = nodeIsSupported ? process.execPath : newerNode(root);
const PATH = [dirname(node), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);
const [tool = "node", ...args] = process.argv.slice(2);

// On Windows npm installs each tool as a .cmd file, which only a shell runs.
const shell = process.platform === "win32" && tool !== "node";
handOver(tool === "node" ? node : tool, args, { env: { ...process.env, PATH }, shell });

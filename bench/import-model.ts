// node bench/import-model.ts HUGGING_FACE_NAME [TAG]
// Downloads a Llama- or Qwen-family instruct model and imports it, as q4_K_M, into the benchmarks' own Ollama folder.
import { execFileSync } from "node:child_process";
import { createWriteStream, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { realOllama } from "../test/support/ollama.ts";
import { shared } from "../test/support/scratch.ts";
import { benchFolder } from "./support/measure.ts";

// Ollama does not run a model's own template. Without this one it would drop the system message.
const CHATML = `TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>`;

const [name, tag = name?.split("/").at(-1)?.toLowerCase()] = process.argv.slice(2);
if (!name || !tag) throw new Error("Usage: node bench/import-model.ts HUGGING_FACE_NAME [TAG]");
const folder = benchFolder(join("weights", name.replace("/", "--")));

async function download(file: string) {
  const path = join(folder, file);
  if (existsSync(path)) return true;
  const response = await fetch(`https://huggingface.co/${name}/resolve/main/${file}`);
  if (!response.ok) return false;
  await pipeline(response.body!, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
  return true;
}

const readJson = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));

async function weightFiles(): Promise<string[]> {
  const index = "model.safetensors.index.json";
  return (await download(index))
    ? [...new Set<string>(Object.values(readJson(index).weight_map))]
    : ["model.safetensors"];
}

for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json", ...(await weightFiles())]) {
  if (!(await download(file))) throw new Error(`Cannot download ${file} of ${name}.`);
}

// Ollama converts most architectures itself, but not Qwen3's.
const gguf = readJson("config.json").architectures[0] === "Qwen3ForCausalLM" && join(folder, "model.gguf");
if (gguf) execFileSync(process.execPath, [join(shared, "qwen3-to-gguf.mjs"), folder, gguf]);
const modelfile = join(benchFolder("weights"), "Modelfile");
writeFileSync(modelfile, `FROM ${gguf || folder}\n${CHATML}\n`);

await using server = await realOllama({ models: benchFolder("models") });
await server.ollama("create", tag, "-f", modelfile, "-q", "q4_K_M");
console.log(`Imported ${name} as ${tag}.`);

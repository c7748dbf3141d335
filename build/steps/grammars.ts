import { copyFile, mkdir } from "node:fs/promises";
import { GRAMMARS } from "../../src/domain/code/syntax.ts";

export default async () => {
  await mkdir("dist/assets/grammars", { recursive: true });
  await copyFile("node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/assets/grammars/runtime.wasm");
  for (const name of Object.keys(GRAMMARS)) {
    await copyFile(
      `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
      `dist/assets/grammars/${name}.wasm`,
    );
  }
};

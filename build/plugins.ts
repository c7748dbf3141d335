import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import type { Plugin } from "rolldown";

export const withoutAjv: Plugin = {
  name: "without-ajv",
  resolveId: { filter: { id: /validation\/ajv-provider\.js$/ }, handler: () => resolve("build/no-validator.js") },
};

/**
 * Binds Node's own modules with `process.getBuiltinModule`. An `import` of one runs all its lazy getters:
 * `node:http` alone then loads undici, for 20 ms.
 */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  renderChunk(code) {
    const imports = this.parse(code).body.filter((node) => node.type === "ImportDeclaration");
    for (const { start, end, source, specifiers } of imports.filter((node) => isBuiltin(node.source.value)).reverse()) {
      const bindings = specifiers.map((specifier) => {
        const member =
          specifier.type === "ImportSpecifier" ? code.slice(specifier.imported.start, specifier.imported.end) : "";
        return `const ${specifier.local.name} = globalThis.process.getBuiltinModule(${source.raw})${member && `.${member}`};`;
      });
      code = code.slice(0, start) + bindings.join("") + code.slice(end);
    }
    return code;
  },
};

import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import type { Plugin } from "rolldown";

/** `code` with each of `nodes`, which are in its order, rewritten. */
const replaceNodes = <Node extends { start: number; end: number }>(
  code: string,
  nodes: Node[],
  rewrite: (node: Node) => string,
) => nodes.reduceRight((text, node) => text.slice(0, node.start) + rewrite(node) + text.slice(node.end), code);

const LAUNCHER = /^launch:(.*)\.js$/;

/** The id of the script that starts a command's module. */
export const launcherOf = (file: string) => `launch:${file}.js`;

/** Writes each command's script, which checks Node's version before it loads the command. */
export const launchers: Plugin = {
  name: "launchers",
  resolveId: { filter: { id: LAUNCHER }, handler: (id) => id },
  load: {
    filter: { id: LAUNCHER },
    handler: (id) => `import { launch } from ${JSON.stringify(resolve("bin/launch.js"))};
      await launch(() => import(${JSON.stringify(resolve(id.replace(LAUNCHER, "$1")))}));`,
  },
};

export const withoutAjv: Plugin = {
  name: "without-ajv",
  resolveId: {
    filter: { id: /^@modelcontextprotocol\/server\/_shims$/ },
    handler: () => resolve("build/no-validator.js"),
  },
};

/**
 * Binds Node's own modules with `process.getBuiltinModule`. An `import` of one runs all its lazy getters:
 * `node:http` alone then loads undici, for 20 ms.
 */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  renderChunk(code) {
    const imports = this.parse(code)
      .body.filter((node) => node.type === "ImportDeclaration")
      .filter(({ source }) => isBuiltin(source.value));
    return replaceNodes(code, imports, ({ source, specifiers }) =>
      specifiers
        .map((specifier) => {
          const imported = specifier.type === "ImportSpecifier" && specifier.imported;
          const name = imported ? code.slice(imported.start, imported.end) : "default";
          const member = name === "default" ? "" : `.${name}`;
          // Through `globalThis`, since the name being bound may be `process`.
          return `const ${specifier.local.name} = globalThis.process.getBuiltinModule(${source.raw})${member};`;
        })
        .join(""),
    );
  },
};

/** Added to the SDK's modules. It stands in for a schema, and builds the real one when any part of it is first read. */
const ON_FIRST_USE = `function onFirstUse(build, schema) {
  const real = () => (schema ??= build());
  return new Proxy({}, { get: (_, key) => real()[key], has: (_, key) => key in real() });
}`;

/**
 * The MCP SDK builds a schema for every message of the protocol before it answers the first. With this plugin it builds
 * only those that the client's messages need, and those that no code names are dropped.
 */
export const lazySchemas: Plugin = {
  name: "lazy-schemas",
  transform: {
    filter: { id: /@modelcontextprotocol[/\\](?:core|server)[/\\]dist[/\\](?:schemas|auth|src)-[\w-]+\.mjs$/ },
    handler(code) {
      const schemas = this.parse(code)
        .body.flatMap((node) => (node.type === "FunctionDeclaration" ? (node.body?.body ?? []) : [node]))
        .flatMap((node) => (node.type === "VariableDeclaration" ? node.declarations : []))
        .filter(({ id }) => id.type === "Identifier" && /^[A-Z]\w+Schema(?:\$\d+)?$/.test(id.name))
        .flatMap(({ init }) => (init?.type === "CallExpression" ? [init] : []));
      const deferred = ({ start, end }: { start: number; end: number }) =>
        `/* @__PURE__ */ onFirstUse(() => ${code.slice(start, end)})`;
      return `${replaceNodes(code, schemas, deferred)}\n${ON_FIRST_USE}`;
    },
  },
};

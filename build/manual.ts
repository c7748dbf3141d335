// npm run docs: rewrites the plugins, and the parts of the manual that come from the schemas.
// With --check it only says whether they drifted.
import { readFileSync, writeFileSync } from "node:fs";
import { Schema } from "effect";
import { stringify } from "smol-toml";
import { ConfigFile } from "../src/domain/config/config.ts";
import { otherVariables, variableKeys } from "../src/domain/config/environment.ts";
import { bridgeTools } from "../src/programs/tools/bridge.ts";
import type { Tool } from "../src/programs/tools/tool.ts";
import { localWorkerTools } from "../src/programs/local-worker/tools.ts";
import { agentPlugins } from "./agent-plugins.ts";

interface Node {
  readonly type?: string;
  readonly enum?: ReadonlyArray<unknown>;
  readonly anyOf?: ReadonlyArray<Node>;
  readonly items?: Node;
  readonly properties?: Readonly<Record<string, Node>>;
  readonly required?: ReadonlyArray<string>;
  readonly description?: string;
  readonly default?: unknown;
}

const describe = (schema: Schema.Top) => Schema.toJsonSchemaDocument(Schema.toType(schema)).schema as Node;

const fieldsOf = (node: Node) => Object.entries(node.properties ?? {});

const code = (text: string) => `\`${text}\``;

const table = (header: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>) =>
  [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

const typeOf = (node: Node): string => {
  if (node.enum) return node.enum.map((value) => code(String(value))).join(", ");
  if (node.anyOf) return node.anyOf.map(typeOf).join(", ");
  if (node.items) return `list of ${typeOf(node.items)}`;
  return node.properties ? `{${Object.keys(node.properties).map(code).join(", ")}}` : (node.type ?? "any");
};

const toolSection = ({ name, description, input }: Tool<unknown>) => {
  const node = describe(input);
  const names = fieldsOf(node).map(([key, field]) => {
    const remarks = [
      field.type !== "string" || field.enum ? typeOf(field) : "",
      node.required?.includes(key) ? "required" : "",
    ].filter(Boolean);
    return remarks.length > 0 ? `${code(key)} (${remarks.join("; ")})` : code(key);
  });
  return `### ${code(name)}\n\n${description}\n\n${names.length > 0 ? `It takes ${names.join(", ")}.` : "It takes no arguments."}`;
};

const config = describe(ConfigFile);
const isTable = ([key, node]: [string, Node]) => node.type === "object" || key === "model_registry";
const configTables = [
  { header: "", fields: fieldsOf(config).filter((field) => !isTable(field)) },
  ...fieldsOf(config)
    .filter(isTable)
    .map(([key, node]) => ({ header: node.items ? `[[${key}]]` : `[${key}]`, fields: fieldsOf(node.items ?? node) })),
];

const keysSection = configTables.map(({ header, fields }) => {
  const rows = fields.map(([key, node]) => [
    code(key),
    typeOf(node),
    node.default === undefined ? "" : code(JSON.stringify(node.default)),
    node.description ?? "",
  ]);
  return `### ${header ? code(header) : "Top level"}\n\n${table(["key", "type", "default", "meaning"], rows)}`;
});

const variablesSection = table(
  ["variable", "meaning"],
  [
    ...Object.entries(otherVariables).map(([name, meaning]) => [code(name), meaning]),
    ...Object.entries(variableKeys).map(([name, targets]) => [
      code(name),
      `Sets ${targets.map(([key]) => code(key)).join(", ")}.`,
    ]),
  ],
);

const exampleTable = ({ header, fields }: (typeof configTables)[number]) =>
  [
    header.startsWith("[[") ? `# ${header}` : header,
    ...fields.map(
      ([key, node]) =>
        `# ${node.description}\n# ${node.default === undefined ? `${key} =` : stringify({ [key]: node.default }).trim()}`,
    ),
  ].join("\n");

const example = `# Every key of config.toml, at its default. No file is needed: copy this one and uncomment what you change.
# Written by \`npm run docs\`.
${configTables.map(exampleTable).join("\n\n")}\n`;

const withSections = (path: string, sections: Readonly<Record<string, string>>) =>
  readFileSync(path, "utf8").replace(
    /(<!-- npm run docs: (\w+) -->)[^]*?(<!-- end -->)/g,
    (_, open: string, name: string, close: string) => [open, sections[name], close].join("\n\n"),
  );

const pages = {
  "docs/tools.md": withSections("docs/tools.md", { tools: bridgeTools.map(toolSection).join("\n\n") }),
  "docs/local-worker.md": withSections("docs/local-worker.md", {
    tools: localWorkerTools.map(toolSection).join("\n\n"),
  }),
  "docs/configuration.md": withSections("docs/configuration.md", {
    keys: keysSection.join("\n\n"),
    variables: variablesSection,
  }),
  "config.example.toml": example,
  ...agentPlugins,
};

for (const [path, content] of Object.entries(pages)) {
  if (!process.argv.includes("--check")) writeFileSync(path, content);
  else if (readFileSync(path, "utf8") !== content) {
    console.error(`${path} has drifted from the schemas. Run: npm run docs`);
    process.exitCode = 1;
  }
}

// npm run docs: rewrites the plugins, and the parts of the manual that come from the schemas.
// With --check it only says whether they drifted.
import { readFileSync, writeFileSync } from "node:fs";
import { Schema } from "effect";
import { stringify } from "smol-toml";
import { ConfigFile } from "../src/domain/config/config.ts";
import { otherVariables, variableKeys } from "../src/domain/config/environment.ts";
import { bridgeTools } from "../src/programs/tools/bridge.ts";
import { common } from "../src/programs/tools/reading-tool.ts";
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

const choicesOf = (node: Node): ReadonlyArray<string> =>
  node.enum?.map((value) => code(String(value))) ?? (node.items ? choicesOf(node.items) : []);

const argumentOf = (key: string, field: Node, isRequired: boolean) => {
  const fields = Object.keys(field.items?.properties ?? {}).map(code);
  const values = fields.length > 0 ? `{${fields.join(", ")}}` : choicesOf(field).join(", ");
  const remarks = [
    isRequired && "required",
    field.items ? `list${values && ` of ${values}`}` : values,
    (field.type === "boolean" || field.type === "integer") && field.type,
  ].filter(Boolean);
  return remarks.length > 0 ? `${code(key)} (${remarks.join(", ")})` : code(key);
};

/** The arguments in `explained` have a table of their own on the page. */
const toolsTable = (tools: ReadonlyArray<Tool<unknown>>, explained: ReadonlyArray<string> = []) =>
  table(
    ["tool", "purpose", "arguments"],
    tools.map(({ name, description, input }) => {
      const node = describe(input);
      const own = fieldsOf(node).filter(([key]) => !explained.includes(key));
      const listed = own.map(([key, field]) => argumentOf(key, field, node.required?.includes(key) ?? false));
      return [code(name), description, listed.join(", ")];
    }),
  );

/** Things with the same meaning share a row. */
const rowsByMeaning = (rows: ReadonlyArray<readonly [name: string, meaning: string]>) =>
  [...Map.groupBy(rows, ([, meaning]) => meaning)].map(([meaning, same]) => [
    same.map(([name]) => code(name)).join(", "),
    meaning,
  ]);

const config = describe(ConfigFile);
const isTable = ([key, node]: [string, Node]) => node.type === "object" || key === "model_registry";
const configTables = [
  { header: "", fields: fieldsOf(config).filter((field) => !isTable(field)) },
  ...fieldsOf(config)
    .filter(isTable)
    .map(([key, node]) => ({ header: node.items ? `[[${key}]]` : `[${key}]`, fields: fieldsOf(node.items ?? node) })),
];

const keysSection = configTables.map(({ header, fields }) => {
  const rows = fields.map(([key, node]) => {
    const choices = node.enum ? choicesOf(node) : [];
    return [
      node.default === undefined ? key : `${key}=${JSON.stringify(node.default)}`,
      `${node.description}${choices.length > 0 ? ` One of ${choices.join(", ")}.` : ""}`,
    ] as const;
  });
  return table([header ? code(header) : "top level", "meaning"], rowsByMeaning(rows));
});

const variables = Object.entries(variableKeys).map(([name, targets]) => ({ name, keys: targets.map(([key]) => key) }));
const spellsItsKey = ({ name, keys }: (typeof variables)[number]) =>
  name.replace(/^LAB_/, "") === keys.join().replace(".", "_").toUpperCase();

const variablesSection = [
  `These set the key that they are named after: ${variables
    .filter(spellsItsKey)
    .map(({ name }) => code(name))
    .join(", ")}.`,
  table(
    ["variable", "sets"],
    rowsByMeaning([
      ...Object.entries(otherVariables),
      ...variables
        .filter((each) => !spellsItsKey(each))
        .map(({ name, keys }) => [name, keys.map(code).join(", ")] as const),
    ]),
  ),
].join("\n\n");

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
  "docs/tools.md": withSections("docs/tools.md", { tools: toolsTable(bridgeTools, Object.keys(common)) }),
  "docs/local-worker.md": withSections("docs/local-worker.md", {
    tools: toolsTable(localWorkerTools),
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

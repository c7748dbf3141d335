import { handOverTo } from "./support/hand-over.ts";

/** `local-worker` and `local-worker-mcp`. The server's start must not wait for the code of the other two commands. */
export const main = async (args: Array<string>) => {
  const [first = "serve"] = args;
  if (first !== "serve" && !first.startsWith("--config"))
    return (await import("./local-worker/subcommands.ts")).main(args);
  await handOverTo("server", ["--tools", "worker", ...args.slice(first === "serve" ? 1 : 0)]);
};

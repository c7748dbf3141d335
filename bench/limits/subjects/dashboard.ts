import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addRecords } from "../../dashboard/records.ts";
import { serving, statusAndBody } from "../background.ts";
import type { Box, Capped, Trial } from "../trial.ts";

async function dashboard(product: Capped) {
  const origin = await serving(product, (port) => ({
    args: ["dashboard", "--no-open", "--port", `${port}`],
    otelPort: 0,
  }));
  const link = () => new URL(readFileSync(join(product.box.env.LAB_DATA_DIR!, "dashboard.link"), "utf8"));
  return (path: string, init: RequestInit = {}) =>
    fetch(`${origin}/api/${path}`, { ...init, headers: { authorization: `Bearer ${link().hash.slice(1)}` } });
}

const put = (path: string, body: string) => async (product: Capped) =>
  statusAndBody(await (await dashboard(product))(path, { method: "PUT", body }));

async function firstUpdate(response: Response) {
  let text = "";
  for await (const piece of response.body!.pipeThrough(new TextDecoderStream(), { preventCancel: true }))
    if ((text += piece).includes("\n\n")) break;
  return JSON.parse(text.slice("data:".length, text.indexOf("\n\n")));
}

async function withRecords(box: Box) {
  await box.cli(["stats"]);
  addRecords(box.env.LAB_DATA_DIR!, 50_000);
}

const CAP = '{"cap":"Large"}';

export default [
  { name: "a body of 16 KiB", run: put("cap", CAP.padEnd(16 * 1024)), expect: /^200 .*Large/ },
  { name: "a body of 16 KiB and a byte", run: put("cap", CAP.padEnd(16 * 1024 + 1)), expect: /^400 .*16 KiB/ },
  { name: "an auto-hide delay of 3,600 s", run: put("settings", '{"autoHideSeconds":3600}'), expect: /^200 .*3600/ },
  { name: "an auto-hide delay of 3,601 s", run: put("settings", '{"autoHideSeconds":3601}'), expect: /^400 .*3600/ },
  {
    name: "the latest 50 of 50,000 calls, to 200 event streams",
    prepare: withRecords,
    run: async (product) => {
      const api = await dashboard(product);
      const updates = await Promise.all(Array.from({ length: 200 }, () => api("events").then(firstUpdate)));
      return [...new Set(updates.map(({ calls }) => `${calls.length} calls`))].join();
    },
    expect: /^50 calls$/,
  },
] satisfies Trial[];

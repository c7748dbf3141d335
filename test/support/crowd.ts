import { once } from "node:events";
import { bridge, rowsOf } from "./bridge.ts";
import { seeded } from "./seeded.ts";

/** Several servers, a collector and a dashboard on one data directory, and a way to keep the servers busy. */
export async function crowd(serverCount: number) {
  const lab = await bridge({ config: "[monitor]\notel_port = 0\npoll_seconds = 0.2\n" });
  const collector = lab.box.start(["collector"]);
  const dashboard = lab.box.start(["dashboard", "--port", "0", "--no-open"]);
  const [address, token] = String((await once(dashboard.stdout, "data"))[0])
    .split("\n")[0]!
    .split("#");
  const servers = await Promise.all(Array.from({ length: serverCount }, () => lab.box.connect()));
  const replies: Array<{ status: string; _meta: { request_id: string } }> = [];

  /** Makes `count` calls through each server at once; every other one uses the model. */
  const work = (count: number) =>
    Promise.all(
      servers.map(async (server) => {
        for (let call = 0; call < count; call++) {
          const task = `question ${server.pid} ${replies.length} ${call}`;
          replies.push(await server.call("summarize_context", { task, text: "An answer.", use_model: call % 2 === 0 }));
          if (call % 50 === 0)
            await fetch(`${address}api/stats`, { headers: { authorization: `Bearer ${token}` } }).then((response) =>
              response.json(),
            );
        }
      }),
    );

  /** Stops the servers, and compares what was answered with what is stored. */
  async function audit() {
    await Promise.all(servers.map((server) => server.close()));
    const stored = rowsOf(lab.box, "SELECT id FROM calls").map(({ id }) => id);
    const ids = new Set(stored);
    const { local } = JSON.parse((await lab.box.cli(["stats", "--json"])).stdout);
    return {
      calls: replies.length,
      failed: replies.filter(({ status }) => status !== "ok").length,
      lost: replies.filter(({ _meta }) => !ids.has(_meta.request_id)).length,
      doubled: stored.length - ids.size,
      counted: local.calls,
      attempts: local.attempts,
      integrity: rowsOf(lab.box, "PRAGMA integrity_check")[0]!.integrity_check as string,
    };
  }

  /** Starts one more server, and kills it with no warning in the middle of its calls. */
  async function killOne(seed: number) {
    const victim = await lab.box.connect();
    const calls = Array.from({ length: 30 }, (_, call) =>
      victim.call("summarize_context", { task: `doomed ${seed} ${call}`, text: "Text." }),
    );
    await calls[seeded(seed).int(calls.length)];
    process.kill(victim.pid, "SIGKILL");
    await Promise.allSettled(calls);
  }

  return { servers, collector, work, audit, killOne, [Symbol.asyncDispose]: lab[Symbol.asyncDispose] };
}

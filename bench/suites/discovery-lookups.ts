// Warm `symbols` and `trace` calls against ripgrep, and our listing of files against ripgrep's and git's.
import { spawnSync } from "node:child_process";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { fileTree } from "../../src/layers/code/file-tree.ts";
import { paceOf } from "../../src/layers/code/pace.ts";
import { scratch } from "../../test/support/scratch.ts";
import { kernel } from "../discovery/kernel.ts";
import { cpuMs, printTable } from "../support/measure.ts";

const SYMBOLS =
  "usb_hcd_submit_urb nvme_setup_cmd drm_atomic_commit pci_enable_msix_range mutex_lock i2c_add_adapter scsi_done tty_write";
const FLOWS = [
  "how usb_submit_urb reaches usb_hcd_link_urb_to_ep",
  "how a PCI driver is probed when a device is added",
  "how a SCSI command times out and is aborted",
  "how tty_write reaches the line discipline",
  "how an input event is passed to its handlers",
  "how firmware is loaded from the file system",
];
const ROUNDS = 5;

/** The mean processor time of a step for each item, in another process or in this one and its children. */
async function meanCpu<A>(items: A[], step: (item: A) => unknown, pid?: number) {
  const now = () => (pid ? cpuMs(pid) : cpuMs(process.pid) + cpuMs(process.pid, "children"));
  const start = now();
  for (const item of items) await step(item);
  return (now() - start) / items.length;
}

export default async function () {
  if (spawnSync("rg", ["--version"]).error) return console.log("Not run: ripgrep (rg) is not on the PATH.");
  const cwd = join(kernel(), "drivers");
  await using box = scratch();
  const { call, pid } = await box.connect({ cwd });
  const find = (input: object) => call("find_relevant_context", { ...input, max_bytes: 12_000 });
  const { files } = (await find({ task: "how an interrupt is handled", trace: true })).searched;
  await find({ symbols: ["device_add"] });

  const names = SYMBOLS.split(" ");
  const run = (command: string, ...args: string[]) =>
    spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 }).stdout;
  const pass = await meanCpu(names, (name) => run("rg", "-j1", "-nw", name, "."));
  const calls = {
    symbols: await meanCpu(names, (name) => find({ symbols: [name] }), pid),
    trace: await meanCpu(FLOWS, (task) => find({ task, trace: true }), pid),
  };
  console.log(`Processor time on the ${files} files of Linux 6.1's drivers. Each call asks something new.\n`);
  printTable(
    Object.entries(calls).map(([name, ms]) => ({ call: name, ms, "ripgrep ms": pass, "over ripgrep": ms / pass })),
  );

  const rounds = Array.from({ length: ROUNDS });
  const withStamps = (listing: string) =>
    listing
      .split("\0")
      .slice(0, -1)
      .map((path) => lstatSync(join(cwd, path)).ctimeMs);
  const tree = fileTree(cwd, cwd, { exclude: [], max_entries: 1_000_000 });
  const refresh = () => tree.refresh(paceOf({ signal: new AbortController().signal, report: () => {} }, 120));
  run("git", "init", "-q", "--bare", join(box.root, "empty.git"));
  const ofGit = ["--git-dir", join(box.root, "empty.git"), "--work-tree", cwd, "ls-files", "-zo", "--exclude-standard"];
  console.log("Learning which files there are and which have changed, as every call must.\n");
  printTable([
    { listing: "ours, at the first call", ms: await meanCpu([0], refresh) },
    { listing: "ours, at a later call", ms: await meanCpu(Array.from({ length: ROUNDS * 20 }), refresh) },
    {
      listing: "rg --files, then each file's times",
      ms: await meanCpu(rounds, () => withStamps(run("rg", "--files", "-0"))),
    },
    {
      listing: "git ls-files, then each file's times",
      ms: await meanCpu(rounds, () => withStamps(run("git", ...ofGit))),
    },
  ]);
  tree.close();
}

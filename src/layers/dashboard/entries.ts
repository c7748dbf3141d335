import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { type Entry, entryFiles, entryPaths, type Machine, type Start } from "../../domain/dashboard/launchers.ts";

const machine = (): Machine => ({ platform: process.platform, home: homedir(), env: process.env });

/** The paths arrive as variables, so PowerShell never parses them. */
const SHORTCUT_SCRIPT = [
  "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH)",
  "$link.TargetPath = Join-Path $env:SystemRoot 'System32\\wscript.exe'",
  "$link.Arguments = $env:LINK_ARGUMENTS",
  "$link.Save()",
].join("; ");

const createShortcut = (path: string, script: string) =>
  promisify(execFile)("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", SHORTCUT_SCRIPT], {
    env: { ...process.env, LINK_PATH: path, LINK_ARGUMENTS: `//E:JScript "${script}"` },
    windowsHide: true,
  });

export const entryPath = (entry: Entry) => entryPaths(entry, machine())[0];

export const hasEntry = (entry: Entry) => existsSync(entryPath(entry));

export async function writeEntry(entry: Entry, start: Start) {
  for (const { path, content, executable } of entryFiles(entry, machine(), start)) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { mode: executable ? 0o700 : 0o600 });
  }
  const [path, script] = entryPaths(entry, machine());
  if (script) await createShortcut(path, script);
}

export async function removeEntry(entry: Entry) {
  for (const path of entryPaths(entry, machine())) await rm(path, { recursive: true, force: true });
}

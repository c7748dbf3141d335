// Material from releases in Debian 12 and on npm.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { benchFolder } from "../support/measure.ts";
import { unpack } from "../support/packages.ts";
import type { Material } from "./task.ts";

const DEBIAN_SOURCES =
  "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main\n";

/** Packages of Debian 12, and the path of a manual in each. */
const MANUALS = {
  cmucl: ["cmucl-docs=21d-2.1", "doc/cmucl-docs/cmu-user.pdf.gz"],
  flex: ["flex-doc=2.6.4-8.2", "doc/flex-doc/flex.pdf.gz"],
  form: ["form-doc=4.3.0+git20230104+ds-1", "doc/form-doc/manual.pdf"],
  glpk: ["glpk-doc=5.0-1", "doc/glpk-doc/glpk.pdf"],
  gprolog: ["gprolog-doc=1.4.5.0-3", "doc/gprolog-doc/gprolog.pdf"],
  gputils: ["gputils-doc=1.4.0-0.2", "doc/gputils-doc/gputils.pdf.gz"],
  menhir: ["menhir-doc=20220210+ds-2", "doc/menhir/manual.pdf.gz"],
  ngspice: ["ngspice-doc=39.3+ds-1", "doc/ngspice-doc/manual.pdf.gz"],
  why3: ["why3-doc-pdf=1.5.1-1", "doc/why3-doc-pdf/manual.pdf"],
  zsh: ["zsh-doc=5.9-4", "doc/zsh-common/zsh.pdf"],
} as const;

export const manual =
  (name: keyof typeof MANUALS): Material =>
  (folder) => {
    const [pinned, path] = MANUALS[name];
    const cwd = benchFolder(join("packages", pinned));
    if (readdirSync(cwd).length === 0) execFileSync("apt-get", ["download", pinned], { cwd, stdio: "pipe" });
    const extract = 'dpkg-deb --fsys-tarfile *.deb | tar -xO "./usr/share/$0"';
    const bytes = execFileSync("bash", ["-c", extract, path], { cwd, maxBuffer: 2 ** 28 });
    writeFileSync(join(folder, basename(path, ".gz")), path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  };

export const npmFile =
  (name: string, version: string, path: string): Material =>
  (folder) =>
    unpack(name, version, folder, [path]);

export const npmRelease =
  (name: string, version: string): Material =>
  (folder) =>
    unpack(name, version, folder);

/** Options that give apt an index of source packages in the cache, so that the machine's own settings stay as they are. */
function sourceIndex() {
  const [cache, lists] = [benchFolder("apt"), benchFolder("apt/lists")];
  const list = join(cache, "sources.list");
  const settings = [`Etc::SourceList=${list}`, "Etc::SourceParts=-", `State::Lists=${lists}`, `Cache=${cache}`];
  const options = settings.flatMap((setting) => ["-o", `Dir::${setting}`]);
  writeFileSync(list, DEBIAN_SOURCES);
  if (!readdirSync(lists).some((file) => file.includes("_Sources")))
    execFileSync("apt-get", [...options, "update"], { stdio: "pipe" });
  return options;
}

/** The authors' own release inside a source package, without Debian's changes. */
export const debianSource =
  (pinned: string): Material =>
  (folder) => {
    const cwd = benchFolder(join("sources", pinned));
    if (readdirSync(cwd).length === 0)
      execFileSync("apt-get", [...sourceIndex(), "source", "--download-only", pinned], { cwd, stdio: "pipe" });
    execFileSync("bash", ["-c", 'tar -xf *.orig.tar.?z --strip-components=1 -C "$0"', folder], { cwd });
  };

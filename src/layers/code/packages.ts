// Finds an installed dependency by its name: in node_modules, a Python environment or a vendor folder.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { InstalledPackage } from "../../services/code-index.ts";
import { ancestorsOf, attempt, readSettings } from "./disk.ts";

/** A folder with more subfolders than this is no list of a workspace's projects. */
const MAX_PROJECTS = 500;
/** Go vendors a module at `host/owner/name`, and Bundler at `bundle/ruby/VERSION/gems/name`. */
const VENDOR_DEPTH = 5;
const MAX_VENDOR_FOLDERS = 20_000;
const VENDORS = ["vendor", "deps", "third_party", "third-party", "Pods", ".build/checkouts"];

const foldersIn = (folder: string) =>
  (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

const below = (folder: string) => foldersIn(folder).map((name) => join(folder, name));

const inNodeModules = (project: string, name: string): ReadonlyArray<InstalledPackage> =>
  // pnpm links the dependencies of dependencies into the second.
  [join(project, "node_modules", name), join(project, "node_modules/.pnpm/node_modules", name)]
    .filter((folder) => existsSync(join(folder, "package.json")))
    .slice(0, 1)
    .map((folder) => ({
      paths: [folder],
      version: /"version"\s*:\s*"([\w.+-]{1,40})"/.exec(readSettings(join(folder, "package.json")))?.[1],
    }));

/** Python takes `Foo.Bar`, `foo-bar` and `foo_bar` for one name. */
const canonical = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "_");

const sitePackagesOf = (environment: string) =>
  existsSync(join(environment, "pyvenv.cfg")) || existsSync(join(environment, "conda-meta"))
    ? [...below(join(environment, "lib")), join(environment, "Lib")].map((folder) => join(folder, "site-packages"))
    : [];

/** The name may be the distribution's, as `PyYAML`, or the one that is imported, as `yaml`. */
const inSitePackages = (site: string, name: string): ReadonlyArray<InstalledPackage> => {
  const info = foldersIn(site).find(
    (each) => each.endsWith(".dist-info") && canonical(each.split("-")[0] ?? "") === canonical(name),
  );
  const recorded = info ? readSettings(join(site, info, "RECORD")).match(/^\w+(?=\/.*\.py,)|^\w+\.py(?=,)/gm) : null;
  const imported = name.replaceAll(".", "/");
  const tops = recorded ? [...new Set(recorded)] : [imported, `${imported}.py`];
  const paths = tops.map((top) => join(site, top)).filter((path) => existsSync(path));
  return paths.length > 0 ? [{ paths, version: info?.split("-")[1]?.replace(/\.dist$/, "") }] : [];
};

const inVendor = (vendor: string, name: string): ReadonlyArray<InstalledPackage> => {
  const ending = `/${name.toLowerCase()}`;
  let level = [""];
  for (let depth = 0; depth < VENDOR_DEPTH && level.length < MAX_VENDOR_FOLDERS; depth++) {
    level = level.flatMap((path) => foldersIn(join(vendor, path)).map((each) => `${path}/${each}`));
    const found = level.flatMap((path) => {
      const [, plain = "", version] = /^(.*?)(?:-(\d+\.\d[^/]*))?$/s.exec(path) ?? [];
      return plain.toLowerCase().endsWith(ending) ? [{ paths: [join(vendor, path)], version }] : [];
    });
    if (found.length > 0) return found;
  }
  return [];
};

const installedFor = (project: string, name: string) => [
  ...inNodeModules(project, name),
  ...below(project)
    .slice(0, MAX_PROJECTS)
    .flatMap(sitePackagesOf)
    .flatMap((site) => inSitePackages(site, name)),
  ...VENDORS.flatMap((vendor) => inVendor(join(project, vendor), name)),
];

/** Looks in `scope` and the folders above it, as a runtime does, and then in the projects up to two levels below. */
export const installedPackages = (root: string, scope: string, name: string) => {
  const ancestors = ancestorsOf(scope);
  const own = ancestors
    .slice(ancestors.indexOf(root))
    .toReversed()
    .flatMap((project) => installedFor(project, name));
  if (own.length > 0) return own;
  const projectsIn = (folder: string) =>
    foldersIn(folder)
      .filter((each) => !/^\.|^node_modules$/.test(each))
      .slice(0, MAX_PROJECTS)
      .map((each) => join(folder, each));
  const children = projectsIn(scope);
  return [...children, ...children.flatMap(projectsIn)]
    .slice(0, MAX_PROJECTS)
    .flatMap((project) => installedFor(project, name));
};

// What the other scripts need installed. Uses only Node's own modules, since it runs before `npm ci`.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

export const REFERENCE = join("test", "reference");
const IS_WINDOWS = process.platform === "win32";

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program with our terminal, and ends this script if it fails. */
export function run(program, args = [], options = {}) {
  // On Windows, npm and code are batch files, which only a shell can start.
  const shell = IS_WINDOWS && program !== process.execPath;
  const quoted = shell ? args.map((arg) => `"${arg}"`) : args;
  const { status, error } = spawnSync(shell ? `"${program}"` : program, quoted, {
    stdio: "inherit",
    shell,
    ...options,
  });
  if (status !== 0) fail(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}.`);
}

export function findProgram(name) {
  const files = IS_WINDOWS ? [`${name}.cmd`, `${name}.exe`] : [name];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => files.map((file) => join(folder, file)))
    .find((file) => existsSync(file));
}

export function installPackages() {
  const installed = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync("package-lock.json").mtimeMs)
    run(findProgram("npm") ?? "npm", ["ci", "--ignore-scripts"]);
}

/** Installs those of the Debian packages whose program of the same name is missing. */
export function installPrograms(...names) {
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length === 0) return;
  if (!findProgram("apt-get")) fail(`Install ${missing.join(" and ")}, then run this again.`);
  const asRoot = (...args) => (process.getuid() === 0 ? run("env", args) : run("sudo", ["env", ...args]));
  asRoot("apt-get", "update", "-qq");
  asRoot("DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", ...missing);
}

/** Runs one of the installers in test/reference/tools, and returns the path of what it installed. */
export function installTool(name) {
  const { status, stdout } = spawnSync(join(REFERENCE, "tools", `install-${name}`), {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) fail(`${name} could not be installed. Its installer needs Linux, and micromamba or Debian's apt.`);
  return stdout.trim();
}

export function buildPackage() {
  installPackages();
  run(findProgram("npm") ?? "npm", ["run", "--silent", "package"]);
}

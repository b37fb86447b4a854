import { dirname } from "node:path";

// Not imported, since the tests mock it.
const { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } = process.getBuiltinModule("node:fs");

/** What a test sees of the disk once `node:fs/promises` is mocked with `faulty`. */
export const disk = {
  /** Called before each operation, which it can fail by throwing. */
  before: undefined,
  /** Files with content that was not synced. */
  unsynced: new Set(),
  /** Changes to folders that were not synced, each with the way to undo it. */
  journal: [],

  reset() {
    Object.assign(disk, { before: undefined, unsynced: new Set(), journal: [] });
  },
  /** Drops unsynced content, and those unsynced changes to folders that `isLost` picks. A file system may do either. */
  losePower(isLost) {
    for (const file of disk.unsynced) if (existsSync(file)) truncateSync(file);
    for (const { folder, undo } of disk.journal.toReversed()) if (isLost(folder)) undo();
    disk.reset();
  },
};

function willChange(file) {
  const old = existsSync(file) ? readFileSync(file) : undefined;
  const undo = () => (old ? existsSync(dirname(file)) && writeFileSync(file, old) : rmSync(file, { force: true }));
  disk.journal.push({ folder: dirname(file), undo });
}

export function faulty(real) {
  const watched =
    (owner, name, run = (...args) => owner[name](...args)) =>
    async (...args) => {
      disk.before?.(name, ...args);
      return run(...args);
    };
  const open = watched(real, "open", async (path, flags, mode) => {
    if (flags !== "r") willChange(path);
    const handle = await real.open(path, flags, mode);
    return {
      chmod: watched(handle, "chmod"),
      chown: watched(handle, "chown"),
      writeFile: watched(handle, "writeFile", (bytes) => disk.unsynced.add(path) && handle.writeFile(bytes)),
      sync: watched(handle, "sync", () => {
        disk.unsynced.delete(path);
        disk.journal = disk.journal.filter(({ folder }) => folder !== path);
      }),
      close: () => handle.close(),
    };
  });
  return {
    ...real,
    ...Object.fromEntries(["access", "readdir", "stat", "realpath"].map((name) => [name, watched(real, name)])),
    open,
    writeFile: watched(real, "writeFile", (path, ...rest) => disk.unsynced.add(path) && real.writeFile(path, ...rest)),
    rename: watched(real, "rename", (from, to) => {
      willChange(to);
      if (disk.unsynced.delete(from)) disk.unsynced.add(to);
      return real.rename(from, to);
    }),
    async rm(path, options) {
      if (!/\.savewright-/.test(path)) disk.before?.("rm", path);
      if (!options?.recursive) willChange(path);
      return real.rm(path, options);
    },
    mkdir: watched(real, "mkdir", (path, options) => {
      for (let made = path; !existsSync(made); made = dirname(made)) {
        const folder = made;
        disk.journal.push({ folder: dirname(folder), undo: () => rmSync(folder, { recursive: true, force: true }) });
      }
      return real.mkdir(path, options);
    }),
  };
}

/** For `node:fs`, through which files are read. */
export function withFaultyReads(real) {
  const watched =
    (name) =>
    (...args) => {
      disk.before?.(name, ...args);
      return real[name](...args);
    };
  return {
    ...real,
    ...Object.fromEntries(
      ["openSync", "readSync", "readFileSync", "readdirSync", "statSync"].map((name) => [name, watched(name)]),
    ),
  };
}

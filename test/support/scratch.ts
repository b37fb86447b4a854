import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A temporary folder holding `files`. The caller removes it. */
export function makeFolder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "savewright-")));
  const folder = {
    root,
    path: (name) => join(root, name),
    read: (name) => readFileSync(join(root, name)),
    list: (name = "") => readdirSync(join(root, name)).sort(),
    write(name, content) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
      return join(root, name);
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

/** A temporary folder that lasts for the current test. */
export function scratch(files = {}) {
  const folder = makeFolder(files);
  onTestFinished(folder.remove);
  return folder;
}

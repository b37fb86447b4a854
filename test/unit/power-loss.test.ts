import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { SaveError } from "../../src/core/problem";
import { parseProfile } from "../../src/core/profile/parse";
import { ArchiveRun, archivedSaves } from "../../src/disk/archive";
import { History } from "../../src/disk/history";
import { Installation } from "../../src/disk/install";
import { ProjectFolder } from "../../src/disk/project";
import { restoreCopy } from "../../src/disk/recover";
import { storeSave } from "../../src/disk/replace";
import { restoreVersion } from "../../src/disk/restore";
import { SaveReader } from "../../src/disk/save-reader";
import { disk } from "../support/faulty-disk";
import { set } from "../support/saves";
import { makeFolder } from "../support/scratch";

vi.mock("node:fs/promises", async (original) => (await import("../support/faulty-disk")).faulty(await original()));
vi.mock("node:fs", async (original) => (await import("../support/faulty-disk")).withFaultyReads(await original()));
afterEach(disk.reset);

const gold = (amount, version = 1) => `{"v":${version},"gold":${amount}}`;
const md5 = (text) => createHash("md5").update(text).digest("hex");
const VERSIONED = { version: { at: "/v" }, migrations: [{ from: 1, to: 2, patch: [] }] };

async function edit({ path }, reader) {
  const save = await reader.open(path("a.sav"));
  await storeSave(path("a.sav"), save.bytes, set(save, "/gold", "9").save);
}

/** Each file as it is before and after a write; undefined where it does not exist. */
const WRITES = {
  "a save": { files: { "a.sav": [gold(1), gold(9)] }, write: edit },
  "a save that is checked in chunks": {
    files: { "a.sav": [1, 9].map((amount) => gold(amount) + " ".repeat(2 ** 20)) },
    write: edit,
  },
  "a save and its sidecar": {
    entry: { checksum: { at: { sidecar: "{name}.md5" }, algorithm: "md5", form: "hex", covers: { bytes: "file" } } },
    files: { "a.sav": [gold(1), gold(9)], "a.sav.md5": [md5(gold(1)), md5(gold(9))] },
    isAllOrNothing: true,
    write: edit,
  },
  "a rotation": {
    entry: { backups: { names: ["{name}.1", "{name}.2"], rotate: true } },
    files: { "a.sav": [gold(3), gold(9)], "a.sav.1": [gold(2), gold(3)], "a.sav.2": [gold(1), gold(2)] },
    write: edit,
  },
  "a recovery": {
    files: { "a.sav": ['{"v":1,"go', gold(2)], "a.sav.1": [gold(2), gold(2)] },
    write: ({ path }, reader) => restoreCopy(path("a.sav.1"), path("a.sav"), reader),
  },
  "a restore from history": {
    files: { "a.sav": [gold(2), gold(1)], kept: [gold(1), gold(1)] },
    write: ({ path }, reader) => restoreVersion(path("a.sav"), { file: path("kept") }, reader),
  },
  "an installation with backups": {
    files: {
      "report/a.sav": [gold(7), gold(7)],
      "report/a.sav.1": [gold(6), gold(6)],
      "a.sav": [gold(2), gold(7)],
      "a.sav.1": [undefined, gold(6)],
      "a.sav.2": [gold(1), undefined],
    },
    async write({ path }, reader) {
      const installation = new Installation(path("report/a.sav"), path("a.sav"), reader);
      await installation.prepare({ withCompanions: true }, true);
      await installation.commit();
    },
  },
  "a migration of a folder in place": {
    entry: VERSIONED,
    files: { "a.sav": [gold(1), gold(1, 2)], "b.sav": [gold(2), gold(2, 2)] },
    async write({ root }, reader) {
      const errors = [];
      const host = {
        project: new ProjectFolder(),
        open: ({ file }) => reader.open(file),
        report: (_, error) => errors.push(error),
      };
      await new ArchiveRun({ goal: "latest", inPlace: true }, host).migrate(archivedSaves(root, reader.profile));
      if (errors.some(Boolean)) throw errors.find(Boolean);
    },
  },
};

/** Fails operation number `step`, and unless it `recovers` all after it. False if the write has fewer. */
async function trial({ entry, files, write, isAllOrNothing }, step, { recovers, isLost }) {
  const [folder, home] = [makeFolder(), makeFolder()];
  for (const [name, [before]] of Object.entries(files)) if (before !== undefined) folder.write(name, before);
  vi.stubEnv("SAVEWRIGHT_HOME", home.path("savewright"));
  const profile = { saves: [{ files: ["*.sav"], syntax: "json", checksum: null, ...entry }] };
  let count = 0;
  disk.before = () => {
    if (recovers ? count++ === step : count++ >= step) throw Object.assign(new Error("EIO"), { code: "EIO" });
  };
  const error = await write(folder, new SaveReader(parseProfile(Buffer.from(JSON.stringify(profile)), ""))).catch(
    (thrown) => thrown,
  );
  const isWholeRun = count <= step;
  if (isLost) disk.losePower((changed) => isLost(changed.startsWith(home.root)));
  disk.reset();

  if (error) expect(error).toBeInstanceOf(SaveError);
  for (const [name, [before, after]] of Object.entries(files)) {
    const now = existsSync(folder.path(name)) ? folder.read(name).toString() : undefined;
    const allowed =
      isWholeRun || (recovers && !error) ? [after] : recovers && isAllOrNothing ? [before] : [before, after];
    expect(allowed, `${name} after step ${step}`).toContain(now);
    const kept = (await new History().versionsOf(folder.path(name))).map(({ file }) => readFileSync(file, "utf8"));
    expect(kept.filter((content) => content !== before && content !== after)).toEqual([]);
    if (before !== undefined && now !== before) expect(kept, `history of ${name} after step ${step}`).toContain(before);
  }
  for (const each of [folder, home]) each.remove();
  return !isWholeRun;
}

const FAILURES = {
  once: { recovers: true },
  "for good, and the folders keep every change": { isLost: () => false },
  "for good, and no unsynced change to a folder stays": { isLost: () => true },
  "for good, and only history loses its unsynced changes": { isLost: (isHistory) => isHistory },
};

test.each(Object.keys(WRITES).flatMap((write) => Object.keys(FAILURES).map((failure) => [write, failure])))(
  "%s leaves each file old or new, with the old in history, if any operation fails %s",
  async (write, failure) => {
    let step = 0;
    while (await trial(WRITES[write], step, FAILURES[failure])) step++;
    expect(step).toBeGreaterThan(15);
  },
);

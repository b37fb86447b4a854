import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { History } from "../../src/disk/history";
import { ChangedOnDisk, replaceFile } from "../../src/disk/replace";
import { scratch } from "../support/scratch";

/** Called before each operation on the disk, which it can fail by throwing. */
const disk = vi.hoisted(() => ({ before: undefined }));

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const watched =
    (owner, name) =>
    async (...args) => {
      disk.before?.(name, ...args);
      return owner[name](...args);
    };
  const open = async (...args) => {
    const handle = await watched(real, "open")(...args);
    return {
      ...Object.fromEntries(["writeFile", "sync", "chmod", "chown"].map((name) => [name, watched(handle, name)])),
      close: () => handle.close(),
    };
  };
  return {
    ...real,
    open,
    ...Object.fromEntries(
      ["rename", "mkdir", "writeFile", "access", "readdir"].map((name) => [name, watched(real, name)]),
    ),
  };
});
afterEach(() => {
  disk.before = undefined;
});

const [OLD, NEW] = [Buffer.from("old save"), Buffer.from("new save")];
const failure = (code) => Object.assign(new Error(code), { code });

function setUp(caps = undefined) {
  const folder = scratch({ "slot.json": OLD });
  const history = new History(scratch().root, caps);
  const file = folder.path("slot.json");
  const kept = async (save = file) =>
    (await history.versionsOf(save)).map((version) => readFileSync(version.file, "utf8"));
  return { folder, history, file, kept };
}

test("a full disk at any step leaves the old save or the new one, whole, and no litter", async () => {
  let step = 0;
  for (let hasFailed = true; hasFailed; step++) {
    const { folder, history, file, kept } = setUp();
    let count = 0;
    hasFailed = false;
    disk.before = () => {
      if (count++ < step) return;
      hasFailed = true;
      throw failure("ENOSPC");
    };
    const error = await replaceFile(file, OLD, NEW, history).catch((thrown) => thrown);
    disk.before = undefined;
    expect(folder.list()).toEqual(["slot.json"]);
    expect(folder.read("slot.json")).toEqual(error ? OLD : NEW);
    if (error) expect(error.message).toMatch(/disk is full/);
    else expect(await kept()).toEqual(["old save"]);
  }
  expect(step).toBeGreaterThan(10);
});

test("the new bytes are synced before the rename, and the folder after it", async () => {
  const { file, history } = setUp();
  const order = [];
  disk.before = (name) => order.push(name);
  await replaceFile(file, OLD, NEW, history);
  expect(order.filter((name) => /writeFile|sync|rename/.test(name)).slice(-4)).toEqual([
    "writeFile",
    "sync",
    "rename",
    "sync",
  ]);
});

test("a game that saves before or during our write keeps its file", async () => {
  const { folder, file, history } = setUp();
  await expect(replaceFile(file, Buffer.from("what we opened"), NEW, history)).rejects.toThrow(ChangedOnDisk);
  await expect(replaceFile(file, undefined, NEW, history)).rejects.toThrow(ChangedOnDisk);
  disk.before = (name) => name === "chmod" && writeFileSync(file, "the game's");
  await expect(replaceFile(file, OLD, NEW, history)).rejects.toThrow(ChangedOnDisk);
  expect([folder.list(), folder.read("slot.json").toString()]).toEqual([["slot.json"], "the game's"]);
});

test("a locked rename is tried again", async () => {
  const { folder, file, history } = setUp();
  let locks = 3;
  disk.before = (name, _from, to) => {
    if (name === "rename" && to === file && locks-- > 0) throw failure("EBUSY");
  };
  await replaceFile(file, OLD, NEW, history);
  expect(folder.read("slot.json")).toEqual(NEW);
});

test("a link stays a link, and the file keeps its permissions", async () => {
  const { folder, file, history, kept } = setUp();
  chmodSync(file, 0o660);
  symlinkSync(file, folder.path("link.json"));
  await replaceFile(folder.path("link.json"), OLD, NEW, history);
  expect(lstatSync(folder.path("link.json")).isSymbolicLink()).toBe(true);
  expect([folder.read("slot.json"), statSync(file).mode & 0o777, await kept()]).toEqual([NEW, 0o660, ["old save"]]);
});

test.each([
  [{ versionsPerFile: 5, totalBytes: 1e6 }, ["old save", "v45", "v46", "v47", "v48"]],
  [{ versionsPerFile: 100, totalBytes: 15 }, ["old save", "v47", "v48"]],
])("after fifty saves under the caps %j, the first bytes can still be restored", async (caps, expected) => {
  const { file, history, kept } = setUp(caps);
  for (let count = 0; count < 50; count++)
    await replaceFile(file, readFileSync(file), Buffer.from(`v${count}`), history);
  expect(await kept()).toEqual(expected);
});

test("the temporary file of a write that was killed long ago is removed", async () => {
  const { folder, file, history } = setUp();
  utimesSync(folder.write(".savewright-0123456789ab", "abandoned"), 0, 0);
  folder.write(".savewright-ba9876543210", "being written");
  await replaceFile(file, OLD, NEW, history);
  expect(folder.list()).toEqual([".savewright-ba9876543210", "slot.json"]);
});

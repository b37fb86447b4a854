import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { describeError } from "../../src/core/problem";
import { History } from "../../src/disk/history";
import { ChangedOnDisk, replaceFile } from "../../src/disk/replace";
import { disk } from "../support/faulty-disk";
import { scratch } from "../support/scratch";

vi.mock("node:fs/promises", async (original) => (await import("../support/faulty-disk")).faulty(await original()));
afterEach(disk.reset);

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

test.each([
  ["a read-only file", "EACCES", "access", /slot.json: It cannot be written, and is as it was.*not read-only/],
  ["a read-only folder", "EACCES", "open", /slot.json: It cannot be written.*its folder are not read-only/],
  ["a read-only disk", "EROFS", "open", /slot.json: It cannot be written.*the disk is read-only/],
  ["a full disk", "ENOSPC", "writeFile", /slot.json: It cannot be written.*the disk is full/],
  ["a lock that stays", "EBUSY", "rename", /slot.json: It cannot be written.*in use. Close the game/],
])("%s gives a clear message, and leaves the save and no litter", async (_, code, operation, message) => {
  const { folder, history, file } = setUp();
  let isAtSave = false;
  disk.before = (name, path) => {
    if (name === "open" || name === "access") isAtSave = path.startsWith(folder.root);
    if (name === operation && isAtSave) throw failure(code);
  };
  expect(await replaceFile(file, OLD, NEW, history).catch(describeError)).toMatch(message);
  expect([folder.list(), folder.read("slot.json")]).toEqual([["slot.json"], OLD]);
});

test("a save whose old content cannot be kept is not replaced", async () => {
  const { folder, history, file } = setUp();
  disk.before = (name) => {
    if (name === "writeFile") throw failure("ENOSPC");
  };
  await expect(replaceFile(file, OLD, NEW, history)).rejects.toThrow(/cannot be kept here.*the disk is full/);
  expect(folder.read("slot.json")).toEqual(OLD);
});

test("recorded versions do not push out overwritten ones", async () => {
  const { file, history, kept } = setUp({ versionsPerFile: 5, recordedPerFile: 3, totalBytes: 1e6 });
  await replaceFile(file, OLD, NEW, history);
  for (let count = 0; count < 9; count++) await history.keep(file, Buffer.from(`r${count}`), true);
  expect(await kept()).toEqual(["old save", "r0", "r7", "r8"]);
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
  const { mode } = statSync(file);
  symlinkSync(file, folder.path("link.json"));
  await replaceFile(folder.path("link.json"), OLD, NEW, history);
  expect(lstatSync(folder.path("link.json")).isSymbolicLink()).toBe(true);
  expect([folder.read("slot.json"), statSync(file).mode, await kept()]).toEqual([NEW, mode, ["old save"]]);
});

test("a link to a save that is not there yet stays a link", async () => {
  const { folder, history } = setUp();
  symlinkSync("new.json", folder.path("link.json"), "file");
  await replaceFile(folder.path("link.json"), undefined, NEW, history);
  expect([lstatSync(folder.path("link.json")).isSymbolicLink(), folder.read("new.json")]).toEqual([true, NEW]);
  symlinkSync("gone/../loop.json", folder.path("loop.json"), "file");
  await expect(replaceFile(folder.path("loop.json"), undefined, NEW, history)).rejects.toThrow("loop of links");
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

import { beforeEach, expect, test, vi } from "vitest";
import { History } from "../../src/disk/history";
import { documentApi } from "../../src/session/document-api";
import { scratch } from "../support/scratch";

beforeEach(() => void vi.stubEnv("SAVEWRIGHT_HOME", scratch().root));

/** What one window has of a file. */
async function opened(file, profileFile = undefined) {
  const source = { file, profileFile, keys: [] };
  const window = { source, status: undefined };
  const api = documentApi((status) => Object.assign(window, { status }));
  await api.open(source);
  return Object.assign(window, api, {
    set: (path, text, revision) => api.edit({ kind: "set", editor: "json", path, text }, revision),
    async save(options = {}) {
      api.prepare(false);
      await api.commit(options);
    },
  });
}

test("of two windows on one file, the second to save is stopped, and loses nothing by overwriting", async () => {
  const folder = scratch({ "a.sav": '{"gold":1,"hp":1}' });
  const [first, second] = [await opened(folder.path("a.sav")), await opened(folder.path("a.sav"))];
  first.set("/gold", "2");
  second.set("/hp", "2");
  await first.save();
  await expect(second.save()).rejects.toMatchObject({ kind: "conflict" });
  expect([String(folder.read("a.sav")), second.status.isDirty]).toEqual(['{"gold":2,"hp":1}', true]);
  await second.save({ overwrite: true });
  await first.followDisk(first.source, false);
  expect([first.readable("/hp"), await new History().versionsOf(folder.path("a.sav"))]).toMatchObject([
    "2\n",
    { length: 2 },
  ]);
});

test("a field that was opened before a save or a new profile still applies, but not after another edit", async () => {
  const window = await opened(scratch().write("a.sav", '{"gold":1,"hp":1}'));
  window.set("/hp", "2");
  const { revision } = window.status;
  await window.save();
  await window.reinterpret(window.source);
  window.set("/gold", "2", revision);
  expect(() => window.set("/gold", "3", revision)).toThrow("changed while you were typing");
});

test("a key that cannot count up is not duplicated", async () => {
  const window = await opened(scratch().write("a.sav", "{\nVector2(inf, 0): 1\n}"));
  expect(() => window.edit({ kind: "duplicate", path: window.rows(0, 1).rows[0].path })).toThrow("no next name");
});

test("measuring a large save gives way to an edit", async () => {
  const all = Array.from({ length: 100_000 }, (_, id) => ({ id, tags: [id] }));
  const window = await opened(scratch().write("a.sav", JSON.stringify({ gold: 1, all })));
  const overtaken = window.sizes("");
  window.set("/gold", "2");
  expect([await overtaken, (await window.sizes("/all/*/tags")).count]).toEqual([undefined, all.length]);
});

test("an error in typed JSON is marked however many notes come before it", async () => {
  const window = await opened(scratch().write("a.sav", `[${Array(300).fill(1)}]`));
  const marks = window.lint("", `[${Array(299).fill('"a"')}, {"$Nothing": 1}]`);
  expect(marks[0]).toMatchObject({ severity: "error" });
});

test.each([
  [1, undefined, true],
  [2, undefined, false],
  [0, 2, true],
  [2, 2, false],
])("version %i, with %s current and a step from 1: migrating is offered: %s", async (version, current, isOffered) => {
  const migrations = [{ from: 1, to: 2, patch: [] }];
  const entry = { files: ["a.sav"], version: { at: "/version", current }, migrations };
  const folder = scratch({
    "a.sav": JSON.stringify({ version }),
    "savewright.json": JSON.stringify({ saves: [entry] }),
  });
  expect((await opened(folder.path("a.sav"), folder.path("savewright.json"))).status.canMigrate).toBe(isOffered);
});

test("an edit is refused or kept, but not lost, while other content replaces the file", async () => {
  const window = await opened(scratch().write("a.sav", '{"gold":1,"hp":1}'));
  window.prepareText("/gold", "2");
  const writing = window.commit({});
  expect(() => window.set("/hp", "2")).toThrow("being rewritten");
  await writing;
  window.prepareText("/gold", "3");
  window.set("/hp", "2");
  await expect(window.commit({})).rejects.toThrow("unsaved changes");
  expect([window.readable("/gold"), window.readable("/hp")]).toEqual(["2\n", "2\n"]);
});

test.each([0, 2 ** 20 - 1, 2 ** 20, 2_500_000])(
  "a change at byte %i of a large save's text stops a write",
  async (at) => {
    const folder = scratch();
    const text = (mark) => JSON.stringify({ gold: 1, note: "x".repeat(at) + mark + "x".repeat(2_500_000 - at) });
    const window = await opened(folder.write("a.sav", text("a")));
    window.set("/gold", "2");
    folder.write("a.sav", text("b"));
    await expect(window.save()).rejects.toMatchObject({ kind: "conflict" });
  },
);

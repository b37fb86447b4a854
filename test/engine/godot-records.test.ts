import { afterAll, beforeAll, expect, test } from "vitest";
import { godotScript } from "../support/referees";
import { open, set } from "../support/saves";
import { makeFolder, scratch } from "../support/scratch";

const games = godotScript("godot-records.gd");
const written = makeFolder();
beforeAll(() => games("write", written.root));
afterAll(written.remove);
const named = (extension) => written.list().filter((name) => name.endsWith(extension));

test("hash() of a dictionary is found and signed whichever engine type it holds", async () => {
  const folder = scratch();
  const unsure = [];
  for (const name of named(".hashed")) {
    const save = await open(written.read(name));
    const { bytes, concerns } = set(save, "/0/gold", 77);
    if (save.seal.state !== "match" || concerns.length) unsure.push(`${name} ${save.seal.state}`);
    folder.write(name, bytes);
  }
  expect(unsure).toEqual([]);
  const loaded = games("load", folder.root);
  expect(loaded.filter((each) => each.loaded !== 77)).toEqual([]);
  expect(loaded.length).toBeGreaterThan(35);
});

test("records beside raw fields are all shown, and one that grows leaves the others readable", async () => {
  const folder = scratch();
  const expected = [];
  for (const file of named(".records")) {
    const [layout, second] = file.split(/[-.]/);
    const save = await open(written.read(file));
    const isRun = layout.includes("vv");
    if (isRun) expect([file, save.root.entries.length]).toEqual([file, layout.match(/v+/)[0].length]);
    const { bytes, concerns } = set(save, isRun || save.root.kind === "list" ? "/0/name" : "/name", '"Adalberta"');
    if (isRun) expect([file, concerns]).toEqual([file, []]);
    folder.write(file, bytes);
    const record = (index) => ({ hp: 10, name: index === layout.indexOf("v") ? "Adalberta" : second });
    expected.push({ file, loaded: [...layout].map((kind, index) => (kind === "v" ? record(index) : 3)) });
  }
  expect(games("load", folder.root)).toEqual(expect.arrayContaining(expected));
  expect(expected.length).toBe(16);
});

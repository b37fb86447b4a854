import { brotliCompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { godotManifest, godotSave, unityManifest, unitySave } from "../support/corpus";
import { concat, u32 } from "../support/home-made";
import { godotLoads, monoLoads } from "../support/referees";
import { add, get, open, set } from "../support/saves";

/** Long and varied enough to add blocks and to exercise a compressor. */
const MARK = `zq${Array.from({ length: 3000 }, (_, index) => (index * index).toString(36)).join("")}${"a".repeat(900)}`;

/** Changes the first string, or else adds one. */
function edited(save) {
  const find = (value, path) => {
    if (value.type.name === "String") return path;
    if (value.kind !== "dict" && value.kind !== "list") return undefined;
    for (const [index, entry] of [...value.entries].entries()) {
      if (entry.key && (entry.key.type.name !== "String" || entry.key.text.includes("/"))) continue;
      const found = find(entry.value, `${path}/${entry.key?.text ?? index}`);
      if (found !== undefined) return found;
    }
    return undefined;
  };
  const path = find(save.root, "");
  if (path !== undefined) return { ...set(save, path, `"${MARK}"`), old: get(save, path) };
  return add(save, save.root.kind === "list" ? "/-" : "/mark", `"${MARK}"`);
}

const wrappedByGodot = godotManifest.filter(
  ({ format, verdict, errors }) => /encrypted|compressed/.test(format) && verdict === "ok" && !errors,
);
const secretOf = ({ password, key }) => (key ? ["--key", key] : password ? ["--password", password] : []);
const groups = new Map();
for (const item of wrappedByGodot) {
  const id = [item.format, ...secretOf(item)].join(" ");
  groups.set(id, [...(groups.get(id) ?? []), item]);
}

test.each([...groups])("Godot loads an edit of %s, and no other change", async (_id, items) => {
  const before = items.map(({ file }) => godotSave(file));
  const edits = await Promise.all(
    items.map(async ({ password, key }, index) => edited(await open(before[index], { key: password ?? key }))),
  );
  const verdicts = godotLoads(items[0].format, [...before, ...edits.map(({ bytes }) => bytes)], ...secretOf(items[0]));
  for (const [index, { old }] of edits.entries()) {
    const [original, changed] = [verdicts[index], verdicts[items.length + index]];
    expect([changed.verdict, changed.errors, changed.value.includes(MARK)]).toEqual(["ok", undefined, true]);
    const undone = old
      ? changed.value.replace(`"${MARK}"`, old)
      : changed.value.replace(new RegExp(`(, )?("mark": )?"${MARK}"`), "");
    expect(undone).toBe(original.value);
  }
});

test("Godot loads an edit of Brotli blocks, which it reads but cannot write", async () => {
  const text = '{"name":"Mira"}';
  const block = brotliCompressSync(text);
  const save = await open(concat("GCPF", u32(4), u32(4096), u32(text.length), u32(block.length), block, "GCPF"));
  expect(godotLoads("compressed+json", [edited(save).bytes])[0].value).toContain(MARK);
});

test.each(unityManifest.filter(({ format, verdict }) => format.includes("+") && verdict === "ok"))(
  "Mono loads an edit of $file, and no other change",
  async ({ file, format, key }) => {
    const save = await open(unitySave(file), { key: key ?? undefined });
    const name = Object.entries(JSON.parse(get(save))).find(([, item]) => item.__type === "string")?.[0];
    const path = format.startsWith("slot") ? "/Player/Name" : `/${name}/value`;
    const edit = set(save, path, '"Мира the 2nd"');
    const [original, changed] = monoLoads(format, [save.bytes, edit.bytes], ...(key ? ["--key", key] : []));
    const unsigned = ({ value }) => JSON.stringify(value, (member, item) => (member === "Checksum" ? null : item));
    expect([edit.concerns, changed.verdict, changed.checksum]).toEqual([[], "ok", original.checksum]);
    expect(unsigned(changed)).toContain("Мира the 2nd");
    expect(unsigned(changed).replace('"Мира the 2nd"', JSON.stringify(JSON.parse(get(save, path))))).toBe(
      unsigned(original),
    );
  },
);

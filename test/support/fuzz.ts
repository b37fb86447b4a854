import { setImmediate as nextTurn } from "node:timers/promises";
import { withModules } from "../../src/core/on-demand";
import { attempt, SaveError } from "../../src/core/problem";
import { diagnose, fullReport } from "../../src/core/recovery/diagnose";
import { salvage } from "../../src/core/recovery/salvage";
import { encodeLike } from "../../src/core/save/edit";
import { examine } from "../../src/core/save/open";
import { checkValues, reportOn } from "../../src/core/save/report";
import { openAs } from "../../src/core/save/save";
import { draftOf } from "../../src/core/save/write";
import { parseLargeJson } from "../../src/core/syntax/json/typed";
import { ProjectFolder } from "../../src/disk/project";
import { godotManifest, godotSave, unityManifest, unitySave } from "./corpus";
import { concat, crc32, DATA, KEY, LAYERS, sha256, u32, wrapped } from "./home-made";
import { dice } from "./random-edits";
import { decode } from "./saves";
import { bareSaves, words } from "./syntaxes";

const MAX_SEED_BYTES = 6000;
const SLOW_MILLISECONDS = 5000;
const SCRAPS = [
  ...'" \\ \\" { } [ ] ( ) , : = ; # & - . e 0 null true nan -inf 1e999 \\u \\ud800 \\u0000 $type $ref __type args i: f: s: Object( Array[ Vector2( ExtResource("1") // /* \''.split(
    " ",
  ),
  ...[
    "\n",
    "\r\n",
    "\0",
    "\xff",
    "\xef\xbb\xbf",
    "\xff\xff\xff\x7f",
    "\xff\xff\xff\xff",
    "\0\0\0\0",
    "\x1c\0\0\0",
    "9".repeat(25),
  ],
].map((scrap) => Buffer.from(scrap, "latin1"));

function mutated(original, { below, pick }) {
  let bytes = original;
  for (let left = 1 + below(3); left > 0; left--) {
    const [at, length] = [below(bytes.length + 1), 1 + below(below(4) ? 4 : 200)];
    const from = below(bytes.length + 1);
    const scrap = pick(SCRAPS);
    const [put, taken] = pick([
      [Buffer.of(bytes[at] ^ (1 << below(8))), 1],
      [Buffer.of(below(256)), 1],
      [Buffer.alloc(0), length],
      [scrap, 0],
      [scrap, scrap.length],
      [bytes.subarray(from, from + length), 0],
      [bytes.subarray(from, from + length), length],
    ]);
    bytes = Buffer.concat([bytes.subarray(0, at), put, below(25) ? bytes.subarray(at + taken) : Buffer.alloc(0)]);
  }
  return bytes;
}

const TEXT = JSON.stringify(DATA);
/** What the corpus has no example of. */
const MORE_SYNTAXES = {
  "godot-resource": `[gd_resource type="Resource" script_class="Save" load_steps=3 format=3 uid="uid://b1"]

[ext_resource type="Script" path="res://save.gd" id="1_x"]

; a comment
[sub_resource type="Resource" id="Resource_a"]
name = &"rope"
wear = 0.5

[resource]
script = ExtResource("1_x")
items = Array[ExtResource("1_x")]([SubResource("Resource_a")])
at = Vector2(1, -2.5)
flags = {
"door": true
}
`,
  json: TEXT,
  "json-lines": `${TEXT}\n[1,2.5e3]\n"a"\n`,
  "godot3-bytes": words(18, 2, 4, 4, "gold", 2, 7, 4, 2, "at", 19, 2, 5, 0, 0, 1, 1),
};
const MORE_LAYERS = [
  ...Object.keys(LAYERS).map((name) => wrapped([name], TEXT)),
  Buffer.from(wrapped(["zlib"], TEXT).toString("latin1")),
  concat(`SAVE ${Buffer.byteLength(TEXT)} ${sha256(TEXT)}\n`, TEXT),
  concat("\x06MYGAME", u32(crc32('{"gold":1250}')), "\x0d", '{"gold":1250}'),
];

/** The corpus's small saves, and the document inside each layer and string as a save of its own. */
export async function seeds() {
  const files = [
    ...godotManifest.map(({ file, password, key }) => [godotSave(file), password ?? key ?? undefined]),
    ...unityManifest.map(({ file, key }) => [unitySave(file), key ?? undefined]),
    ...MORE_LAYERS.map((bytes) => [bytes, KEY]),
  ];
  const bySyntax = new Map();
  const add = (kind, seed) => bySyntax.set(kind, [...(bySyntax.get(kind) ?? []), seed]);
  const addBare = (syntax, bytes) => add(syntax, { bytes, format: { id: syntax, syntax, checksum: null } });
  for (const [syntax, content] of Object.entries(MORE_SYNTAXES)) addBare(syntax, Buffer.from(content));
  for (const { syntax, bytes } of bareSaves)
    if (bytes.length <= MAX_SEED_BYTES && syntax === "json-utility") addBare(syntax, bytes);
  for (const [bytes, key] of files.filter(([{ length }]) => length <= MAX_SEED_BYTES)) {
    const { save } = await examine(bytes, { key });
    if (!save) continue;
    const { format, document } = save;
    add(format.layers?.[0]?.type ?? format.id, { bytes, key, format: { checksum: null, ...format } });
    addBare(format.syntax, document.content.bytes);
    if (document.inner.length) addBare(format.embedded[0].syntax, document.inner[0].document.content.bytes);
  }
  return [...bySyntax.values()];
}

/** Whatever opens is written back unchanged, both from its tree and from its readable JSON. */
function roundTrip(save, random) {
  const { parsed, content } = save.document;
  reportOn(save, checkValues(save));
  if (!parsed.write(parsed.root).equals(content.bytes)) throw new Error("Writing it back changed it.");
  const text = decode(save);
  if (!draftOf(save, encodeLike(parseLargeJson(text), save).root).save.bytes.equals(save.bytes))
    throw new Error("Encoding its JSON changed it.");
  if (random.below(4) === 0)
    attempt(() => draftOf(save, encodeLike(parseLargeJson(mutated(Buffer.from(text), random).toString()), save).root));
}

async function exercise(bytes, { format, key }, random) {
  const save = await withModules(() => attempt(() => openAs(format, bytes, { key })));
  if (!(save instanceof SaveError)) roundTrip(save, random);
  // Detection and salvage try many readings, and so take far longer.
  const options = { key, entry: random.below(40) ? { files: [], checksum: format.checksum } : undefined };
  if (random.below(40) === 0) fullReport(await diagnose(bytes, await examine(bytes, options), options));
  if (random.below(60) === 0 && options.entry)
    await salvage(bytes, options, { project: new ProjectFolder() }).catch(
      (error) => error instanceof SaveError || Promise.reject(error),
    );
  return !(save instanceof SaveError);
}

/** Run number N gives the same input every time, so `fuzz(N, 1)` repeats a failure. */
export async function fuzz(first, count) {
  const kinds = await seeds();
  const result = { opened: 0, failures: [] };
  for (let run = first; run < first + count; run++) {
    // Node frees a decompressor only between turns of the event loop.
    await nextTurn();
    const random = dice(Math.imul(run, 0x9e3779b1));
    const seed = random.pick(random.pick(kinds));
    const [bytes, started] = [mutated(seed.bytes, random), performance.now()];
    try {
      if (await exercise(bytes, seed, random)) result.opened++;
      if (performance.now() - started > SLOW_MILLISECONDS) throw new Error("It hangs.");
    } catch (error) {
      result.failures.push({ run, syntax: seed.format.syntax, error, bytes });
    }
  }
  return result;
}

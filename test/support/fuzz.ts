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
import { dice } from "./random-edits";
import { decode } from "./saves";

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

/** The corpus's small saves, and the document inside each layer and string as a save of its own. */
async function seeds() {
  const files = [
    ...godotManifest.map(({ file, password, key }) => [godotSave(file), password ?? key ?? undefined]),
    ...unityManifest.map(({ file, key }) => [unitySave(file), key ?? undefined]),
  ];
  const bySyntax = new Map();
  const add = (kind, seed) => bySyntax.set(kind, [...(bySyntax.get(kind) ?? []), seed]);
  for (const [bytes, key] of files.filter(([{ length }]) => length <= MAX_SEED_BYTES)) {
    const { save } = await examine(bytes, { key });
    if (!save) continue;
    const { format, document } = save;
    const bare = (syntax, { content }) =>
      add(syntax, { bytes: content.bytes, format: { id: syntax, syntax, checksum: null } });
    add(format.layers?.[0]?.type ?? format.id, { bytes, key, format: { checksum: null, ...format } });
    bare(format.syntax, document);
    if (document.inner.length) bare(format.embedded[0].syntax, document.inner[0].document);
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

import { LAYOUTS, type LayoutName } from "../model/layout";
import { valueAt } from "../patch/path";
import { Place, pointerOf } from "../readable/place";
import { JsonDocument } from "../syntax/json/document";
import { BYTES } from "../value/type";
import { isContainer, type Value } from "../value/value";
import { byCodePoint } from "./godot-stringify";
import { BLANKS, GODOT_NUMBERS, type Part, type Recipe, type Reserialised } from "./recipe";
import type { Subject } from "./subject";

type Covers = Recipe["covers"];

interface Neighbour {
  at: string;
  value: Value;
  size: number;
}

const MAX_PAYLOADS = 3;
const MAX_ENVELOPE_KEYS = 8;
const SHORT = 80;

/** What a digest in this place may cover: the cheap and the likely first. */
export function* readingsFor(subject: Subject): Generator<Covers> {
  yield* byteReadings(subject);
  const neighbours = neighboursOf(subject);
  const { digestPath, prefix } = subject;
  if (digestPath) yield* stringReadings(neighbours);

  const containers = neighbours
    .filter(({ value }) => isContainer(value) && value.type !== BYTES)
    .slice(0, MAX_PAYLOADS);
  const total = neighbours.reduce((sum, { size }) => sum + size, 0);
  const values: (string | undefined)[] = digestPath ? containers.map(({ at }) => at) : [];
  // An envelope's payload is nearly all of it; otherwise the digest more likely covers everything.
  values.splice(digestPath && containers[0]?.size > 0.7 * total ? 1 : 0, 0, undefined);
  const parent = digestPath && digestPath.length > 1 ? pointerOf([...prefix, ...digestPath.slice(0, -1)]) : undefined;
  if (parent) values.push(parent);

  for (const style of stylesFor(subject).flat()) {
    for (const of of values) {
      const holdsDigest = digestPath && (of === undefined || of === parent);
      const blanks = holdsDigest ? BLANKS.filter((blank) => blank !== "omit-parent" || (parent && !of)) : [undefined];
      for (const blank of blanks) yield { ...style, ...(of && { of }), ...(blank && { blank }) };
    }
  }
}

function* byteReadings({ bytes }: Subject): Generator<Covers> {
  if (bytes.file) yield* [{ bytes: "file" }, { bytes: "content" }, { bytes: "content", trim: true }] as const;
  if (!bytes.body) return;
  for (const source of ["body", "before", "after", "content", "zeroed"] as const) yield { bytes: source };
  yield { bytes: "content", trim: true };
  yield [{ bytes: "before" }, { bytes: "after" }];
  // Without the signature.
  yield { bytes: "before", from: 4 };
  yield [{ bytes: "before", from: 4 }, { bytes: "after" }];
  // Without the length that a binary record starts with.
  yield { bytes: "body", from: 4 };
}

/** The values beside the digest and at the top, largest first. */
function neighboursOf({ outer, digestPath = [], prefix }: Subject): Neighbour[] {
  const parents = digestPath.length > 1 ? [digestPath.slice(0, -1), []] : [[]];
  const own = pointerOf([...prefix, ...digestPath]);
  const neighbours = parents.flatMap((path) => {
    const parent = valueAt(outer, path);
    if (!parent || !isContainer(parent)) return [];
    return Array.from({ length: Math.min(parent.entries.length, 200) }, (_, index): Neighbour => {
      const { value } = parent.entries.at(index);
      const at = pointerOf([...prefix, ...path]) + Place.ROOT.child(parent, index).path;
      return { at, value, size: value.origin ? value.origin.end - value.origin.start : SHORT };
    });
  });
  return neighbours.filter(({ at }) => !`${own}/`.startsWith(`${at}/`)).sort((a, b) => b.size - a.size);
}

function* stringReadings(neighbours: Neighbour[]): Generator<Covers> {
  const payloads = neighbours
    .filter(({ value }) => value.kind === "text" || value.type === BYTES)
    .slice(0, MAX_PAYLOADS);
  for (const { at } of payloads) yield* [{ string: at }, { decoded: at }, { content: at }];
  const [payload] = payloads;
  if (!payload || neighbours.length > MAX_ENVELOPE_KEYS) return;
  // An IV, a version or a stored salt goes with the payload.
  for (const { at, value, size } of neighbours) {
    if (at === payload.at || size > SHORT || isContainer(value)) continue;
    yield [{ decoded: at }, { decoded: payload.at }];
    for (const between of [[], [{ text: "|" }], [{ text: ":" }]] as Part[][]) {
      yield [{ string: at }, ...between, { string: payload.at }];
      yield [{ string: payload.at }, ...between, { string: at }];
    }
  }
}

/** Keys that are in order by chance are few. */
function looksSorted(value: Value, digestName?: string, level = 0): boolean | undefined {
  if (value.kind !== "dict" || level > 2) return undefined;
  const count = Math.min(value.entries.length, 50);
  const entries = Array.from({ length: count }, (_, index) => value.entries.at(index));
  const names = entries.map(({ key }) => (key?.kind === "text" ? key.text : "")).filter((name) => name !== digestName);
  if (names.some((name, index) => name < names[index - 1] && byCodePoint(name, names[index - 1]) < 0)) return false;
  const inner = entries.map((entry) => looksSorted(entry.value, digestName, level + 1));
  return inner.includes(false) ? false : names.length >= 4 || inner.includes(true) || undefined;
}

/** In groups, the common ones first. */
function stylesFor({ document: { parsed, syntax }, outer, digestPath }: Subject): Reserialised[][] {
  const godot = (more: Partial<Reserialised>): Reserialised[] =>
    GODOT_NUMBERS.map((numbers) => ({ serialiser: "godot", ...(numbers !== "floats" && { numbers }), ...more }));
  const stored: Reserialised = { serialiser: "stored" };
  const hashed = godot({ serialiser: "godot-value" });
  if (!(parsed instanceof JsonDocument))
    return [[stored, { ...stored, of: "" }], hashed.slice(1, 2), godot({}), godot({ sortKeys: false })];

  // Classes are written in the order of their members, however that looks.
  const isSorted = !syntax.fillsClasses && looksSorted(outer, digestPath?.at(-1));
  const inLayout = (layout: LayoutName): Reserialised[] => {
    const laid = layout === "compact" ? {} : { layout };
    const [floats, ...others] = godot(laid);
    const tokens: Reserialised = { serialiser: "tokens", ...laid };
    const sorted = [...others, { ...tokens, sortKeys: true }];
    return isSorted ? [floats, ...sorted] : [tokens, floats, ...sorted, ...godot({ ...laid, sortKeys: false })];
  };
  const { newline, indent } = parsed.style;
  const layouts = (Object.keys(LAYOUTS) as LayoutName[]).filter((name) => name !== "compact");
  const own = layouts.filter((name) => LAYOUTS[name].newline === newline && LAYOUTS[name].indent === indent && newline);
  const precise = [...godot({ fullPrecision: true }), ...godot({ fullPrecision: true, sortKeys: false })];
  return [
    inLayout("compact"),
    [...own.flatMap(inLayout), stored, { serialiser: "newtonsoft", layout: "compact" }],
    hashed,
    precise,
    ...layouts.filter((name) => !own.includes(name)).map((name) => inLayout(name).slice(0, isSorted ? 4 : 5)),
    // Last, since the file's own order is no evidence against sorting.
    isSorted ? [{ serialiser: "tokens" }] : [],
  ];
}

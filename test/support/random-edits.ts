import { helpAt } from "../../src/core/model/help";
import { inlineJson } from "../../src/core/readable/format";
import { pointerOf } from "../../src/core/readable/place";
import { entryName, toJson } from "../../src/core/readable/to-json";
import { isContainer } from "../../src/core/value/value";

export function dice(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  const digits = (count) => String(1 + below(9)) + Array.from({ length: count - 1 }, () => below(10)).join("");
  return { next, below, digits, pick: (items) => items[below(items.length)] };
}

export function randomNumber({ below, digits, pick }) {
  const size = pick([
    () => digits(1 + below(10)),
    () => `${digits(1 + below(6))}.${digits(1 + below(4))}`,
    () => `${digits(1 + below(4))}.${digits(1 + below(18))}`,
    () => `0.${"0".repeat(below(7))}${digits(1 + below(17))}`,
    () => `${digits(1)}.${digits(1 + below(16))}e${below(60) - 30}`,
    () => `${digits(1 + below(3))}.${digits(1)}00`,
    () => pick(["0", "0.0", "1", "1e7", "1e15"]),
  ])();
  return pick(["", "", "-"]) + size;
}

const WORDS = [
  "",
  "Ada",
  "harbor_2",
  "MaxHP",
  "b",
  "Zed 9",
  "灯 🏮",
  'a "b" \\ </c> &\'',
  "\u2028\u0085\u001b\t",
  "12.50",
  "null",
];
const DATES = [
  "2026-07-01T08:00:00Z",
  "2026-07-01T08:00:00.5000000Z",
  "1999-12-31T23:59:59.1234567",
  "/Date(1782892800120)/",
  "2026-07-01T08:00:00.50+08:00",
];
const ANYTHING = [
  "null",
  "true",
  "0",
  "7",
  "-1",
  "2.5",
  '"7"',
  '""',
  '"text"',
  "[]",
  "{}",
  "[1]",
  '{"b":1e2,"a":[null,0.10]}',
  "4294967296",
  "300",
];

function valuesFor(help, random) {
  const { below, digits, pick } = random;
  const type = help.type.replace("?", "");
  if (help.enum) {
    const [first, second] = [pick(help.enum.names), pick(help.enum.names)];
    const joined = help.enum.flags ? `${first.name}, ${second.name}` : first.name.toUpperCase();
    return [first.value, JSON.stringify(first.name), JSON.stringify(joined), String(below(40))];
  }
  if (/^(float|double|decimal)$/.test(type)) return [randomNumber(random)];
  if (/^(s?byte|u?short)$/.test(type)) return [String(below(128)), "0"];
  if (/^u?(int|long)$/.test(type))
    return [
      digits(1 + below(type.endsWith("long") ? 18 : 9)),
      String(below(12)),
      type.startsWith("u") ? "0" : `-${digits(3)}`,
    ];
  const strings = {
    string: [...WORDS, ...DATES],
    char: ["x", "灯"],
    DateTime: [...DATES, "2026-02-03", "2026-02-03 04:05"],
    DateTimeOffset: DATES,
    TimeSpan: ["1.02:03:04.5", "0:5", "-00:00:01", "12", "23:59:59.9999999"],
    Guid: ["0F8FAD5BD9CB469FA16570867728950E", "{7c9e6679-7425-40de-944b-e07fc1f90ae7}"],
    "byte[]": ["AQID", "AP8=", ""],
  }[type];
  if (strings) return strings.map((text) => JSON.stringify(text));
  if (type === "bool") return ["true", "false"];
  if (/^(JToken|object)$/.test(type))
    return [randomNumber(random), JSON.stringify(pick([...WORDS, ...DATES])), pick(ANYTHING)];
  return help.newValues().map(({ value }) => inlineJson(value));
}

function nodesOf(value, path = []) {
  const children = isContainer(value)
    ? [...value.entries].flatMap((entry, index) => nodesOf(entry.value, [...path, entryName(value, index)]))
    : [];
  return [{ path, value }, ...children];
}

/** A pointer and the text typed there, or null to remove. One in `1 / wildness` takes no notice of the C# type. */
export function randomEdit(game, root, random, { wildness, spares }) {
  const { pick, next, below } = random;
  const nodes = nodesOf(root).filter(({ path }) => path.length && !spares.test(pointerOf(path)));
  for (;;) {
    const { path, value } = pick(nodes);
    const [pointer, help, roll] = [pointerOf(path), helpAt(game, root, path), next()];
    if (!help) continue;
    if (next() < wildness) return [pointer, pick(ANYTHING)];
    if (roll < 0.1) return [pointer, null];
    if (!isContainer(value) || roll < 0.2) {
      const typed = pick(valuesFor(help, random));
      if (typed) return [pointer, typed];
    }
    const missing = pick(help.missingMembers());
    if (missing) return [`${pointer}/${missing.name}`, inlineJson(missing.value)];
    const offer = pick(help.newItems());
    if (!offer) continue;
    const copied =
      value.entries?.length && roll < 0.5 ? toJson(value.entries.at(below(value.entries.length)).value) : offer.value;
    const key = help.keyEnum
      ? pick(help.keyEnum.names).name
      : /<(int|long),/.test(help.type)
        ? below(300)
        : pick(["b", "Zed", "a_1", "HPMax", "7"]);
    if (isContainer(value)) return [`${pointer}/${value.kind === "list" ? "-" : key}`, inlineJson(copied)];
  }
}

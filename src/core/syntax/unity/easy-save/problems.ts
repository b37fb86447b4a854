import type { Problem } from "../../../problem";
import { Place } from "../../../readable/place";
import { type Container, isContainer, type Value } from "../../../value/value";
import type { JsonDocument } from "../../json/document";
import { BACKSLASH, COLON, COMMA } from "../../json/lexer";
import { positionIn } from "../../position";
import { declaredIn, fits, misreading, type Shape, TYPE_KEY, UNKNOWN } from "./shape";
import { suspectEntries } from "./suspects";

const MAX_PROBLEMS = 100;

/** Whether the byte at `offset` follows a backslash that is not itself escaped. */
function isEscaped(bytes: Buffer, offset: number): boolean {
  let start = offset;
  while (bytes[start - 1] === BACKSLASH) start--;
  return (offset - start) % 2 === 1;
}

function firstOf(bytes: Buffer, text: string, escaped: boolean, skip = 0): number {
  let offset = bytes.indexOf(text);
  while (offset >= 0 && isEscaped(bytes, offset + skip) !== escaped) offset = bytes.indexOf(text, offset + 1);
  return offset;
}

/** Text that is fine as JSON, but that Easy Save reads in another way. */
export function spellingProblems(bytes: Buffer): Problem[] {
  const found: [offset: number, severity: Problem["severity"], message: string][] = [
    [
      firstOf(bytes, "\\u", true, 1),
      "warning",
      "Easy Save has no \\u escape, and loads the letter u and the digits. Type that text again.",
    ],
    ...["“", "”"].map((quote): [number, "error", string] => [
      firstOf(bytes, quote, false),
      "error",
      `Easy Save takes ${quote} for the end of a string. Put a backslash before it, in a text editor.`,
    ]),
  ];
  return found.flatMap(([offset, severity, message]) =>
    offset < 0 ? [] : [{ severity, message, ...positionIn(bytes, offset) }],
  );
}

/** An object of a subclass has a `__type` among its own members, which must come first there too. */
function lateTypeProblems(bytes: Buffer): Problem[] {
  const key = Buffer.from(`"${TYPE_KEY}"`);
  for (let offset = bytes.indexOf(key); offset >= 0; offset = bytes.indexOf(key, offset + 1)) {
    let [before, after] = [offset - 1, offset + key.length];
    while (bytes[before] <= 0x20) before--;
    while (bytes[after] <= 0x20) after++;
    if (bytes[before] !== COMMA || bytes[after] !== COLON) continue;
    const message = "Easy Save looks for __type only at the front of an object. Move it there.";
    return [{ severity: "error", message, ...positionIn(bytes, offset) }];
  }
  return [];
}

/** The entries that are not `__type` and then `value`, and the values that are not what their `__type` says. */
export function entryProblems({ root, text }: JsonDocument): Problem[] {
  const problems: Problem[] = [];
  const report = (place: Place, message: string): void => {
    if (problems.length < MAX_PROBLEMS) problems.push({ severity: "error", message, path: place.path });
  };
  const check = (value: Value, shape: Shape, place: () => Place): void => {
    if (!fits(value, shape)) report(place(), `${misreading(value, shape)}. Change the value or the __type.`);
    const { item, key } = shape;
    if (!item || !isContainer(value) || (item === UNKNOWN && (key ?? UNKNOWN) === UNKNOWN)) return;
    for (let index = 0; index < value.entries.length; index++) {
      const entry = value.entries.at(index);
      const childPlace = (): Place => place().child(value, index);
      if (key && entry.key) check(entry.key, key, childPlace);
      check(entry.value, item, childPlace);
    }
  };
  if (root.kind !== "dict")
    return [{ severity: "error", message: "An Easy Save file is an object of keys. Restore a backup.", path: "" }];
  for (const index of suspectEntries(text)) {
    const entry = root.entries.valueAt(index) as Container;
    const place = Place.ROOT.child(root, index);
    const names =
      entry.kind === "dict" && entry.entries.length <= 2
        ? [...entry.entries].map(({ key }) => key?.kind === "text" && key.text).join()
        : "";
    const shape = names === `${TYPE_KEY},value` ? declaredIn(entry) : undefined;
    if (shape) check(entry.entries.at(1).value, shape, () => place.child(entry, 1));
    else if (names !== "value")
      report(place, 'Easy Save needs {"__type": …, "value": …} here, in that order. Give it that form.');
  }
  return problems.length ? problems : lateTypeProblems(text.bytes);
}

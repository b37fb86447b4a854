import { type Field, type FrameSpec, type LengthField, STRING_LENGTHS } from "./frame";
import { DELIMITER, DIGEST_SIZES, HOLDS_DIGEST, isText } from "./frame-cuts";
import type { Framed } from "./layer";
import { LENGTH_FORMS, type LengthFormName } from "./lengths";
import { trimmed } from "./looks";

type Side = "header" | "trailer";

interface Placed {
  field: Field;
  start: number;
  end: number;
}

/** The frame that a cut stands for, with every field that states a length, since those must follow an edit. */
export function describeFrame(cut: Framed, content: Buffer): FrameSpec {
  const [header, trailer] = [fieldsOf(cut, "header", content), fieldsOf(cut, "trailer", content)];
  return { type: "frame", ...(header.length && { header }), ...(trailer.length && { trailer }) };
}

function fieldsOf(cut: Framed, side: Side, content: Buffer): Field[] {
  const bytes = cut[side];
  const isWords = isText(bytes) && !isPrintableNumber(cut, side);
  const strings = isWords || side === "trailer" ? [] : stringsIn(bytes);
  const kept = (start: number, end: number): Field[] => {
    if (start === end) return [];
    if (!isWords) return [{ keep: end - start }];
    return side === "header"
      ? textHeader(bytes.toString("latin1", start, end))
      : textTrailer(bytes.toString("utf8", start, end));
  };
  const found = [...strings, ...lengthsIn(cut, side, content, isWords, strings)].sort((a, b) => a.start - b.start);
  return [
    ...found.flatMap(({ field, start }, index) => [...kept(found[index - 1]?.end ?? 0, start), field]),
    ...kept(found.at(-1)?.end ?? 0, bytes.length),
  ];
}

/** Four bytes of a number, or the one byte of a short length, are now and then all printable. */
function isPrintableNumber(cut: Framed, side: Side): boolean {
  const bytes = cut[side];
  if (bytes.length === 4) return !/^\s*(\W)\1+$|^[A-Z\s]+$|^\W*\d+\W+$/.test(bytes.toString());
  return side === "header" && bytes.length === 1 && bytes[0] === cut.body.length;
}

/** Names and versions that come after their length, as Godot and .NET write them. The next build's may be longer. */
function stringsIn(header: Buffer): Placed[] {
  const found: Placed[] = [];
  for (let start = 0; start < header.length; start++) {
    for (const form of STRING_LENGTHS) {
      const { value = 0, size = 0 } = LENGTH_FORMS[form].read(header.subarray(start)) ?? {};
      const end = start + size + value;
      // One byte is too easily a length by chance, unless it starts the header or follows another string.
      const isLikely = form !== "varint" || (start === (found.at(-1)?.end ?? 0) && value < 0x20);
      if (
        !isLikely ||
        value < 3 ||
        end > header.length ||
        !/^[ -~]+$/.test(header.toString("latin1", start + size, end))
      )
        continue;
      found.push({ field: { string: form }, start, end });
      start = end - 1;
      break;
    }
  }
  return found;
}

function lengthsIn(cut: Framed, side: Side, content: Buffer, isWords: boolean, taken: Placed[]): Placed[] {
  const lengths: (Placed & { field: LengthField })[] = [];
  for (const [form, start] of isWords ? decimalPlaces(cut[side]) : binaryPlaces(cut[side], side, taken.length > 0)) {
    // Beside a likelier length, one that straddles other fields or is in another form is chance.
    const [first] = lengths;
    if (!isWords && first && (form !== first.field.length || (start % 4 && (first.start - start) % 4))) continue;
    const found = lengthAt(cut, side, start, form, content);
    if (found && [...taken, ...lengths].every((other) => other.end <= found.start || found.end <= other.start))
      lengths.push(found);
  }
  return lengths;
}

type Place = readonly [form: LengthFormName, start: number];

function decimalPlaces(end: Buffer): Place[] {
  const numbers = end.toString("latin1").matchAll(/(?<![\w+/-]|\d\.)\d+(?![\w+/=-]|\.\d)|(?<=^[A-Z]+)\d{6,10}$/g);
  return Array.from(numbers, ({ index }) => ["decimal", index]);
}

/**
 * A small number among zeros reads the same in several forms, so the likeliest come first: just before the body, then
 * aligned and little-endian. A short form would match by chance, and counts only just before the body or its digest.
 */
function binaryPlaces(end: Buffer, side: Side, hasStrings: boolean): Place[] {
  const size = end.length;
  const offsets = Array.from({ length: size }, (_, offset) => offset);
  const aligned = offsets.filter((offset) => offset % 4 === 0);
  const signature = side === "header" ? /^[A-Z][A-Z\d]{3}/.exec(end.toString("latin1")) : undefined;
  const isBareDigest =
    !hasStrings &&
    !signature &&
    size > 4 &&
    DIGEST_SIZES.includes(size) &&
    end.subarray(0, -4).filter(Boolean).length > size - 7;
  const last = side === "header" && !isBareDigest ? offsets.slice(-4) : [];
  const each = (form: LengthFormName, starts: number[]): Place[] => starts.map((start) => [form, start]);
  return [
    ...each("u32le", last.slice(0, 1)),
    ...each("u32le", aligned),
    ...each("u32be", aligned),
    ...each("u32le", offsets),
    ...each("varint", [...last, ...(signature ? [signature[0].length] : [])]),
    ...each("u32be", offsets),
    ...each("u16le", last.slice(-2, -1)),
    ...each("u16be", last.slice(-2, -1)),
  ];
}

function lengthAt(cut: Framed, side: Side, start: number, form: LengthFormName, content: Buffer) {
  const { header, body, trailer } = cut;
  const read = LENGTH_FORMS[form].read(cut[side].subarray(start));
  if (!read) return undefined;
  const end = start + read.size;
  const after = header.length - end;
  if (form === "varint" && after && !DIGEST_SIZES.includes(after)) return undefined;
  // After a lone byte that is no letter, it is more likely the second half of something else.
  if (form === "varint" && start === 1 && header[0] >= 0x80) return undefined;
  // With as many bytes after it as it says, it is more likely the length of another record that the frame holds.
  const rest = cut[side].subarray(end);
  const isFilled = (): boolean => rest.subarray(0, read.value).filter(Boolean).length > read.value / 4;
  if (form !== "decimal" && read.value <= rest.length && !DIGEST_SIZES.includes(rest.length) && isFilled())
    return undefined;
  const placed = (more: Omit<LengthField, "length">) => ({ field: { length: form, ...more }, start, end });
  const plus = read.value - body.length;
  if (plus === 0) return placed({});
  if (read.value === content.length) return placed({ of: "content" });
  const counted = [trailer.length, header.length + trailer.length, after, after + trailer.length];
  if (plus > 0 && form.startsWith("u32") && counted.includes(plus)) return placed({ plus });
  // Blank lines around the text were cut off with it.
  return form === "decimal" && read.value === trimmed(body).length ? placed({ plus }) : undefined;
}

/** By its delimiters, since a number in it may be longer in the next save. */
function textHeader(text: string): Field[] {
  const last = text[text.length - 1];
  if (!DELIMITER.test(last)) return [{ keep: text.length }];
  return Array.from({ length: text.split(last).length - 1 }, () => ({ until: last }));
}

function textTrailer(text: string): Field[] {
  if (!text) return [];
  if (!HOLDS_DIGEST.test(text)) return [{ text }];
  const first = text[0];
  if (!DELIMITER.test(first) && first !== "\r") return [{ keep: Buffer.byteLength(text) }];
  return Array.from({ length: text.split(first).length - 1 }, () => ({ until: first }));
}

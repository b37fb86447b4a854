import type { Field, FrameSpec, LengthField } from "./frame";
import { DELIMITER, HOLDS_DIGEST, isText } from "./frame-cuts";
import type { Framed } from "./layer";
import { LENGTH_FORMS, type LengthFormName } from "./lengths";

type Side = "header" | "trailer";

interface Length {
  field: LengthField;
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
  const isWords = isText(bytes) && (bytes.length !== 4 || /^\s*(\W)\1+$|^[A-Z\s]+$/.test(bytes.toString()));
  if (isWords && side === "trailer") return textTrailer(bytes.toString());
  const kept = (start: number, end: number): Field[] =>
    start === end ? [] : isWords ? textHeader(bytes.toString("latin1", start, end)) : [{ keep: end - start }];
  const lengths: Length[] = [];
  for (const [form, start] of isWords ? decimalPlaces(bytes) : binaryPlaces(bytes.length, side)) {
    // Beside an aligned length, one that straddles other fields is chance.
    if (!isWords && start % 4 && lengths.some((other) => other.start % 4 === 0)) continue;
    const found = lengthAt(cut, side, start, form, content);
    if (found && lengths.every((other) => other.end <= found.start || found.end <= other.start)) lengths.push(found);
  }
  lengths.sort((a, b) => a.start - b.start);
  return [
    ...lengths.flatMap(({ field, start }, index) => [...kept(lengths[index - 1]?.end ?? 0, start), field]),
    ...kept(lengths.at(-1)?.end ?? 0, bytes.length),
  ];
}

type Place = readonly [form: LengthFormName, start: number];

function decimalPlaces(header: Buffer): Place[] {
  return Array.from(header.toString("latin1").matchAll(/\b\d+\b/g), ({ index }) => ["decimal", index]);
}

/**
 * A small number among zeros reads the same in several forms, so aligned and little-endian ones come first.
 * A short form would match by chance, and counts only just before the body.
 */
function binaryPlaces(size: number, side: Side): Place[] {
  const offsets = Array.from({ length: size }, (_, offset) => offset);
  const aligned = offsets.filter((offset) => offset % 4 === 0);
  const last = side === "header" ? offsets.slice(-4) : [];
  const each = (form: LengthFormName, starts: number[]): Place[] => starts.map((start) => [form, start]);
  return [
    ...each("u32le", aligned),
    ...each("u32be", aligned),
    ...each("u32le", offsets),
    ...each("varint", last),
    ...each("u32be", offsets),
    ...each("u16le", last.slice(-2, -1)),
    ...each("u16be", last.slice(-2, -1)),
  ];
}

function lengthAt(cut: Framed, side: Side, start: number, form: LengthFormName, content: Buffer): Length | undefined {
  const { header, body, trailer } = cut;
  const read = LENGTH_FORMS[form].read(cut[side].subarray(start));
  if (!read) return undefined;
  const end = start + read.size;
  const after = header.length - end;
  if (form === "varint" && after) return undefined;
  const plus = read.value - body.length;
  if (plus === 0) return { field: { length: form }, start, end };
  if (read.value === content.length) return { field: { length: form, of: "content" }, start, end };
  const isCounted = [trailer.length, header.length + trailer.length, after, after + trailer.length].includes(plus);
  return plus > 0 && isCounted && form.startsWith("u32") ? { field: { length: form, plus }, start, end } : undefined;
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

import { isAscii } from "node:buffer";
import { HOLDS_DIGEST } from "./frame-cuts";
import { cutShort, type Framed, type Layer, type Literal, literalBytes, notAsStated, startsWith } from "./layer";
import { LENGTH_FORMS, type LengthFormName } from "./lengths";

export interface LengthField {
  length: LengthFormName;
  /** What is counted: the bytes inside this frame, or the save with every layer off. */
  of?: "body" | "content";
  plus?: number;
}

/**
 * `keep` is so many bytes of any kind, `string` as many as the length before them says, and `until` any bytes from the
 * outer end inward, with that delimiter.
 */
export type Field = Literal | LengthField | { keep: number } | { string: StringLength } | { until: string };

export const STRING_LENGTHS = ["u32le", "varint"] as const;
export type StringLength = (typeof STRING_LENGTHS)[number];

export interface FrameSpec {
  type: "frame";
  header?: Field[];
  trailer?: Field[];
}

interface ReadField {
  field: Field;
  bytes: Buffer;
  offset: number;
}

/** How many bytes at one end of `rest` the field takes. */
function sizeOf(field: Field, rest: Buffer, atEnd: boolean): number | undefined {
  if ("keep" in field) return field.keep;
  if ("string" in field) {
    const length = LENGTH_FORMS[field.string].read(rest);
    return length && length.size + length.value;
  }
  if ("length" in field) {
    if (atEnd && field.length === "decimal") return /\d+$/.exec(rest.subarray(-12).toString("latin1"))?.[0].length;
    const form = LENGTH_FORMS[field.length];
    return atEnd ? form.write(0).length : form.read(rest)?.size;
  }
  if (!("until" in field)) return literalBytes(field).length;
  const found = atEnd ? rest.lastIndexOf(field.until) : rest.indexOf(field.until);
  return found < 0 ? undefined : atEnd ? rest.length - found : found + Buffer.byteLength(field.until);
}

function split(bytes: Buffer, spec: FrameSpec): { header: ReadField[]; body: Buffer; trailer: ReadField[] } {
  let [start, end] = [0, bytes.length];
  const take = (field: Field, atEnd: boolean): ReadField => {
    const side = atEnd ? "trailer" : "header";
    const size = sizeOf(field, bytes.subarray(start, end), atEnd);
    if (size === undefined) throw notAsStated(`the ${side} is missing or incomplete`, atEnd ? end : start);
    if (size > end - start) throw cutShort("the file", bytes.length);
    const offset = atEnd ? end - size : start;
    [start, end] = atEnd ? [start, offset] : [offset + size, end];
    const taken = bytes.subarray(offset, offset + size);
    if (("text" in field || "hex" in field) && !startsWith(taken, literalBytes(field)))
      throw notAsStated(`the ${side} lacks ${JSON.stringify("text" in field ? field.text : field.hex)}`, offset);
    return { field, bytes: taken, offset };
  };
  const header = (spec.header ?? []).map((field) => take(field, false));
  const trailer = (spec.trailer ?? []).toReversed().map((field) => take(field, true));
  return { header, body: bytes.subarray(start, end), trailer: trailer.reverse() };
}

function checkLength({ field, bytes, offset }: ReadField, body: Buffer): void {
  if (!("length" in field) || field.of === "content") return;
  const stated = (LENGTH_FORMS[field.length].read(bytes)?.value ?? 0) - (field.plus ?? 0);
  if (stated === body.length) return;
  const error = notAsStated(`a length field says ${stated} bytes, but there are ${body.length}`, offset);
  throw stated > body.length ? error.of("cut") : error;
}

function resizeString(header: Buffer, fields: Field[], offset: number, growth: number): Buffer {
  let start = 0;
  for (const field of fields) {
    const rest = header.subarray(start);
    const end = start + (sizeOf(field, rest, false) ?? rest.length);
    if (offset < end) {
      const form = "string" in field ? LENGTH_FORMS[field.string] : undefined;
      const length = form?.read(rest);
      if (!form || !length) break;
      return Buffer.concat([header.subarray(0, start), form.write(length.value + growth), rest.subarray(length.size)]);
    }
    start = end;
  }
  return header;
}

const isKept = (field: Field): boolean => "keep" in field || "until" in field;
const isVaryingLength = (field: Field): boolean => "length" in field && /varint|decimal/.test(field.length);

function keptRuns(fields: ReadField[]): Buffer[] {
  const runs: Buffer[][] = [[]];
  for (const { field, bytes } of fields) {
    if (isKept(field)) runs[runs.length - 1].push(bytes);
    else runs.push([]);
  }
  return runs.filter(({ length }) => length).map((run) => Buffer.concat(run));
}

const ALIGNMENT = 4;

/** What one save cannot show about a frame, where that matters for the new body `inner`. */
function doubtAbout(
  { header, body, trailer }: ReturnType<typeof split>,
  inner: Buffer,
  { before, after }: { before: Buffer; after: Buffer },
): string | undefined {
  const fields = [...header, ...trailer];
  const lengths = fields.flatMap(({ field }, index) => ("length" in field ? [{ ...field, index }] : []));
  const open = lengths.filter(({ of }) => !of);
  if (open.length && body.length === before.length && inner.length !== after.length)
    return 'The save was as long packed as unpacked, so its length field may count either. Give "of" in the profile.';
  const decimal = open.find(({ length }) => length === "decimal");
  if (decimal && isAscii(body) && !isAscii(inner))
    return 'The length field may count characters and not bytes. If it counts bytes, give "of" in the profile.';
  const textOf = (part: ReadField[]): string => Buffer.concat(part.map(({ bytes }) => bytes)).toString("latin1");
  const isSpaced =
    decimal &&
    (textOf(fields.slice(0, decimal.index)).endsWith("  ") || textOf(fields.slice(decimal.index + 1)).startsWith("  "));
  if (isSpaced && String(inner.length).length !== String(body.length).length)
    return "The length field seems to be padded with spaces, which are not adjusted to its new width.";
  const last = Buffer.concat(trailer.map(({ bytes }) => bytes));
  const isPadding = lengths.length && last.length > 0 && last.length < ALIGNMENT && last.every((byte) => byte === 0);
  return isPadding && (body.length + last.length) % ALIGNMENT === 0 && (inner.length + last.length) % ALIGNMENT
    ? "The zeros after the save may be padding to four bytes, which is not adjusted to its new length."
    : undefined;
}

export const joined = ({ header, body, trailer }: Framed): Buffer => Buffer.concat([header, body, trailer]);

/** Bytes before and after the save: a signature, a version, lengths, a digest, an end marker. */
export const frame: Layer<FrameSpec> = {
  // Where a frame ends shows only once its body has opened, so it is guessed in frame-cuts.ts.
  guesses: () => [],

  unwrap(bytes, spec, { isCut }) {
    const { header, body, trailer } = split(bytes, isCut ? { ...spec, trailer: [] } : spec);
    if (!isCut) for (const field of [...header, ...trailer]) checkLength(field, body);
    const ends = (bytesOf: (field: ReadField) => Buffer): Omit<Framed, "body"> => ({
      header: Buffer.concat(header.map(bytesOf)),
      trailer: Buffer.concat(trailer.map(bytesOf)),
    });
    const around = (inner: Buffer, content: Buffer): Framed => ({
      body: inner,
      ...ends(({ field, bytes }) =>
        "length" in field
          ? LENGTH_FORMS[field.length].write(
              (field.of === "content" ? content : inner).length + (field.plus ?? 0),
              bytes,
            )
          : bytes,
      ),
    });
    const varying = header.find(({ field }) => isVaryingLength(field)) ?? header.find(({ field }) => "string" in field);
    return {
      inner: body,
      label: [header.length && "header", trailer.length && "trailer"].filter(Boolean).join(" and "),
      wrap: (inner, content) => joined(around(inner, content)),
      doubt: (inner, content) => doubtAbout({ header, body, trailer }, inner, content),
      frame: {
        stored: { body, ...ends(({ bytes }) => bytes) },
        unexplained: ends(({ field, bytes }) =>
          isKept(field) || ("string" in field && HOLDS_DIGEST.test(bytes.toString("latin1")))
            ? bytes
            : Buffer.alloc(bytes.length),
        ),
        kept: [header, trailer].flatMap(keptRuns),
        shiftsFrom: varying && varying.offset + varying.bytes.length,
        countsItself: [...header, ...trailer].some(({ field }) => "length" in field && (field.plus ?? 0) > 0),
        resizeString: (bytes, offset, growth) => resizeString(bytes, spec.header ?? [], offset, growth),
        around,
      },
    };
  },
};

import { cutShort, type Framed, type Layer, type Literal, literalBytes, notAsStated, startsWith } from "./layer";
import { LENGTH_FORMS, type LengthFormName } from "./lengths";

export interface LengthField {
  length: LengthFormName;
  /** What is counted: the bytes inside this frame, or the save with every layer off. */
  of?: "body" | "content";
  plus?: number;
}

/** `keep` is so many bytes of any kind; `until` is any bytes from the outer end inward, with that delimiter. */
export type Field = Literal | LengthField | { keep: number } | { until: string };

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
  if ("length" in field) {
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
    return {
      inner: body,
      label: [header.length && "header", trailer.length && "trailer"].filter(Boolean).join(" and "),
      wrap: (inner, content) => joined(around(inner, content)),
      doubt(inner, { before, after }) {
        const isOpen = [...header, ...trailer].some(({ field }) => "length" in field && !field.of);
        return isOpen && body.length === before.length && inner.length !== after.length
          ? 'The save was as long packed as unpacked, so its length field may count either. Give "of" in the profile.'
          : undefined;
      },
      frame: {
        stored: { body, ...ends(({ bytes }) => bytes) },
        unexplained: ends(({ field, bytes }) =>
          "keep" in field || "until" in field ? bytes : Buffer.alloc(bytes.length),
        ),
        shiftsFrom: header.find(({ field }) => "length" in field && /varint|decimal/.test(field.length))?.offset,
        around,
      },
    };
  },
};

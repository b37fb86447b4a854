import { type Document, HeldText } from "../document/document";
import { trimmed } from "../layers/looks";
import { valueAt } from "../patch/path";
import { pointerOf } from "../readable/place";
import { JsonDocument } from "../syntax/json/document";
import { isValidText } from "../syntax/text-scanner";
import { bytesOf } from "../value/bytes";
import { BYTES } from "../value/type";
import type { Container, Value } from "../value/value";
import { type ByteSource, isReserialised, isTyped, type Part, partsOf, type Recipe } from "./recipe";
import { serialisations } from "./reserialise";
import type { Subject } from "./subject";

/** One reading of what a digest covers. */
export interface Coverage {
  /** For messages: "the text of /body". */
  readonly label: string;
  /** Undefined if the save lacks what is covered. */
  bytesOf(subject: Subject): Buffer | undefined;
}

/** Games hash text after decoding it, which turns stray bytes into U+FFFD. */
function asDecoded(bytes: Buffer, { parsed }: Document): Buffer {
  if (isValidText(bytes)) return bytes;
  return Buffer.from((parsed instanceof JsonDocument && parsed.dialect.decodeStrayBytes?.(bytes)) || bytes.toString());
}

/** The readings that `recipe` leaves open, the likeliest for this save first. `gameText` settles the typed part. */
export function coveragesFor(recipe: Pick<Recipe, "covers">, subject: Subject, gameText?: Coverage): Coverage[] {
  const parts = partsOf(recipe).map((part) => (gameText && isTyped(part) ? [gameText] : readingsOf(part, subject)));
  if (parts.length === 1) return parts[0];
  const count = Math.max(...parts.map(({ length }) => length));
  return Array.from({ length: parts.some(({ length }) => !length) ? 0 : count }, (_, index) =>
    joined(parts.map((readings) => readings[index] ?? readings[0])),
  );
}

function joined(parts: Coverage[]): Coverage {
  return {
    label: parts.map(({ label }) => label).join(", then "),
    bytesOf(subject) {
      const pieces = parts.map((part) => part.bytesOf(subject));
      return pieces.every((piece) => piece !== undefined) ? Buffer.concat(pieces) : undefined;
    },
  };
}

function readingsOf(part: Part, subject: Subject): Coverage[] {
  if (isReserialised(part)) {
    return serialisations(part, subject).map(({ label, bytesOf }) => ({
      label,
      bytesOf(version) {
        const bytes = bytesOf(version);
        return bytes && version.document.syntax.marks && part.serialiser !== "godot-value"
          ? asDecoded(bytes, version.document)
          : bytes;
      },
    }));
  }
  if ("text" in part) return [{ label: JSON.stringify(part.text), bytesOf: () => Buffer.from(part.text) }];
  if ("bytes" in part) return [byteRange(part)];
  if ("content" in part) return [embeddedContent(part.content)];
  if ("string" in part) return [{ label: `the text of ${part.string}`, bytesOf: (each) => textAt(each, part.string) }];
  return [
    {
      label: `the Base64-decoded bytes of ${part.decoded}`,
      bytesOf(version) {
        const text = textAt(version, part.decoded);
        return text && Buffer.from(text.toString("latin1"), "base64");
      },
    },
  ];
}

function textAt(subject: Subject, pointer: string): Buffer | undefined {
  const path = subject.within(pointer);
  const value = path && valueAt(subject.outer, path);
  if (value instanceof HeldText) return asDecoded(value.content, subject.document);
  if (value?.type === BYTES) return bytesOf(value as Container);
  if (value?.kind === "float") return Buffer.from(value.text.replace(/\.0$/, ""));
  return value?.kind === "text" || value?.kind === "int" ? Buffer.from(value.text) : undefined;
}

function embeddedContent(pointer: string): Coverage {
  return {
    label: `the unwrapped content of ${pointer}`,
    bytesOf({ document, root, prefix }) {
      const inner = document.inner.find(({ path }) => pointerOf([...prefix, ...path]) === pointer);
      const value: Value | undefined = inner && valueAt(root, inner.path);
      return value && inner?.document.writeContent(value);
    },
  };
}

const BYTE_LABELS: Record<ByteSource, string> = {
  file: "the whole file",
  content: "the content inside the layers",
  body: "the bytes between header and trailer",
  before: "the bytes before it",
  after: "the bytes after it",
  zeroed: "all bytes with zeros in its place",
};

function byteRange({ bytes: source, from, to, trim }: Extract<Part, { bytes: ByteSource }>): Coverage {
  const range = `${from ? ` from byte ${from}` : ""}${to === undefined ? "" : ` up to byte ${to}`}`;
  return {
    label: `${BYTE_LABELS[source]}${range}${trim ? ", trimmed" : ""}`,
    bytesOf(subject) {
      const whole = subject.bytes[source]?.();
      const bytes = range ? whole?.subarray(from, to) : whole;
      return bytes && trim ? trimmed(bytes) : bytes;
    },
  };
}

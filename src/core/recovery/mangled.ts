import { isUtf8 } from "node:buffer";
import { LAYERS } from "../layers";
import { cutShort } from "../layers/layer";
import { looksLikeText } from "../layers/looks";
import { Damage } from "../problem";
import { SYNTAXES } from "../syntax";
import type { Syntax } from "../syntax/syntax";

const REPLACEMENT = "\ufffd";
const rewritten = (bytes: Buffer, from: string, to: string): Buffer =>
  Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");

export function mangledBy(tool: string, offset: number, remedy = "Restore a backup"): Damage {
  const advice = `${remedy}, and keep text editors and text transfers away from it`;
  return new Damage(`this binary file was handled as text, which ${tool}`, advice, { offset }).of("mangled");
}

/** The marks that a text tool leaves on binary data, and that cannot be undone. */
export function signsOfMangling(bytes: Buffer): Damage | undefined {
  const start = bytes.subarray(0, 64);
  if (start.includes(0x20) && !bytes.includes(0) && !looksLikeText(bytes) && isBinarySave(rewritten(start, " ", "\0")))
    return mangledBy("turned its zero bytes into spaces", start.indexOf(0x20));
  const offset = bytes.indexOf(REPLACEMENT);
  return offset >= 0 && !looksLikeText(bytes) && isUtf8(bytes)
    ? mangledBy("replaced many of its bytes with U+FFFD", offset)
    : undefined;
}

function isBinarySave(start: Buffer): boolean {
  const syntaxes: Syntax[] = Object.values(SYNTAXES);
  return (
    LAYERS.some((layer) => layer.claims?.(start)) || syntaxes.some((each) => !each.marks && each.resembles?.(start))
  );
}

/** Binary data in which every LF has a CR before it, without those. */
export function withoutCarriageReturns(bytes: Buffer): Buffer | undefined {
  const isConverted = bytes.includes("\r\n") && !looksLikeText(bytes) && !/(?<!\r)\n/.test(bytes.toString("latin1"));
  return isConverted ? rewritten(bytes, "\r\n", "\n") : undefined;
}

const MIN_ZEROS = 32;

/** Ciphertext does not end so, whatever the key. */
export function zeroedEnd(bytes: Buffer): Damage | undefined {
  const end = bytes.findLastIndex(Boolean) + 1;
  return bytes.length - end < MIN_ZEROS
    ? undefined
    : cutShort(`the file, which ends in ${bytes.length - end} zero bytes,`, end);
}

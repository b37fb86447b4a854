import { diagnose } from "../document/diagnose";
import { Document } from "../document/document";
import { unwrapMarkedText } from "../layers/byte-order-mark";
import { parsePath, valueAt } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { BUILT_IN_PROFILES, type BuiltIn } from "./built-in";
import type { Format, ProfileEntry } from "./format";

const START_LENGTH = 512;

export function builtIn(id: string): BuiltIn | undefined {
  return BUILT_IN_PROFILES.find((profile) => profile.id === id);
}

/** The format that the profile's entry states, completed from the content where it is silent. */
export function formatFor(bytes: Buffer, entry?: ProfileEntry): Format {
  const base: Format = entry?.extends
    ? (builtIn(entry.extends) as BuiltIn)
    : entry?.syntax
      ? { id: entry.syntax, syntax: entry.syntax }
      : detect(bytes);
  return entry
    ? { ...base, ...entry, version: (base.version ?? entry.version) && { ...base.version, ...entry.version } }
    : base;
}

function detect(bytes: Buffer): Format {
  const start = (unwrapMarkedText(bytes)?.inner ?? bytes).toString("latin1", 0, START_LENGTH);
  const byStart = BUILT_IN_PROFILES.find(({ detect }) => detect && new RegExp(detect.start).test(start));
  if (byStart) return byStart;
  const plain = builtIn("json") as BuiltIn;
  const document = attempt(() => new Document(bytes, plain));
  if (document instanceof Document) {
    const has = (pointer: string): boolean => valueAt(document.root, parsePath(pointer)) !== undefined;
    return BUILT_IN_PROFILES.find(({ detect }) => detect?.paths.some((paths) => paths.every(has))) ?? plain;
  }
  if (/^\s*(\{\s*("|$)|\[\s*([[{"\d-]|$))/.test(start)) return plain;
  throw (
    diagnose(bytes) ??
    new SaveError(
      "this is not a save in a format that Savewright knows",
      "It opens JSON saves of Godot and Unity games; open this file as text or hex to see what it is",
      { offset: 0 },
    )
  );
}

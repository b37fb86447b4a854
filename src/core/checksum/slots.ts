import type { Document } from "../document/document";
import { joined } from "../layers/frame";
import type { Framed } from "../layers/layer";
import { addChild } from "../patch/children";
import { lookupSite, type Path, parsePath, replacedAt, valueAt } from "../patch/path";
import { SaveError } from "../problem";
import { pointerOf } from "../readable/place";
import { bytesOf, bytesValue } from "../value/bytes";
import { wholeText } from "../value/number";
import { BYTES } from "../value/type";
import { type Container, floatValue, intValue, isContainer, textValue, type Value } from "../value/value";
import { isNumeric, isRaw } from "./forms";
import { digestAt, offsetIn, offsetsNear } from "./offsets";
import type { InFrame, InSidecar, Placing } from "./recipe";
import { spliced, withDigest } from "./sidecar-content";
import type { Sidecar, Slot, Surroundings } from "./slot";
import { Subject } from "./subject";

export function slotFor(recipe: Placing, surroundings: Surroundings): Slot {
  const { at } = recipe;
  if (typeof at === "string") return amongValues(parsePath(at), recipe, surroundings.document);
  return "sidecar" in at ? inSidecar(at, recipe, surroundings) : inFrame(at, recipe, surroundings.document);
}

/** The digest that a value holds, if it is of a kind that can. */
export function digestIn(value: Value | undefined): string | undefined {
  if (value?.type === BYTES) return bytesOf(value as Container).toString("latin1");
  if (value?.kind === "float") return wholeText(value.text);
  return value?.kind === "text" || value?.kind === "int" ? value.text : undefined;
}

/** A digest keeps the type that the game gave it. */
function valueLike(old: Value | undefined, digest: string, { form }: Placing): Value {
  if (isRaw(form)) return bytesValue(Buffer.from(digest, "latin1"));
  if (old?.kind === "text") return textValue(digest, old.type);
  if (!/^-?\d+$/.test(digest)) return textValue(digest);
  if (old?.kind === "float") return floatValue(Number(digest));
  return old?.kind === "int" || isNumeric(form) ? intValue(digest) : textValue(digest);
}

function amongValues(path: Path, recipe: Placing, top: Document): Slot {
  const { prefix, document } = top.holderOf(path);
  const digestPath = path.slice(prefix.length);
  const old = valueAt(top.root, path);
  return {
    where: `at ${pointerOf(path)}`,
    path,
    stored: digestIn(old),
    subject: new Subject(document, document.root, {}, prefix, digestPath),
    write(root, digestOf) {
      const placed = withDigestField(root, path, recipe.before);
      const subject = new Subject(document, valueAt(placed, prefix) as Value, {}, prefix, digestPath);
      const digest = valueLike(old, digestOf(subject), recipe);
      const signed = replacedAt(placed, path, digest);
      return { root: signed, bytes: top.write(prefix.length ? signed : replacedAt(subject.outer, path, digest)) };
    },
  };
}

function withDigestField(root: Value, path: Path, before?: string): Value {
  if (valueAt(root, path)) return root;
  const parentPath = path.slice(0, -1);
  const parent = valueAt(root, parentPath);
  if (!parent || !isContainer(parent)) {
    throw new SaveError("the checksum has no place to go", "Put this part back, or restore a backup", {
      path: pointerOf(parentPath),
    });
  }
  const addition = { name: path[path.length - 1], before, value: () => textValue("") };
  return replacedAt(root, parentPath, addChild(parent, addition, lookupSite()));
}

function inFrame(at: InFrame, recipe: Placing, document: Document): Slot {
  const [side, stated] = "header" in at ? (["header", at.header] as const) : (["trailer", at.trailer] as const);
  const layer = at.layer ?? document.wrappers.findIndex(({ frame }) => frame);
  const frame = document.wrappers[layer]?.frame;
  const offsetOf = (framed: Framed): number => offsetIn(framed[side], stated, recipe);
  const stored = frame && digestAt(frame.stored[side], offsetOf(frame.stored), recipe);
  const size = stored?.length ?? 0;
  const subjectOf = (root: Value, framed: Framed, content: Buffer): Subject => {
    const start = offsetOf(framed) + (side === "header" ? 0 : framed.header.length + framed.body.length);
    return new Subject(document, root, {
      content: () => content,
      body: () => framed.body,
      before: () => joined(framed).subarray(0, start),
      after: () => joined(framed).subarray(start + size),
      zeroed: () => joined(framed).fill(0, start, start + size),
    });
  };
  return {
    where: `at byte ${frame ? offsetOf(frame.stored) : stated} of the ${side}`,
    stored,
    isMisplaced: !!frame && stored === undefined,
    rivals: frame && offsetsNear(frame.stored[side], stated, recipe).map((offset) => ({ ...at, [side]: offset })),
    subject: frame
      ? subjectOf(document.root, frame.stored, document.content.bytes)
      : new Subject(document, document.root),
    write(root, digestOf) {
      if (stored === undefined)
        throw new SaveError(
          `the ${side} has no room for the checksum`,
          'Restore a backup, or check "layers" in the profile',
        );
      const apply = (framed: Framed, content: Buffer): Framed => {
        const offset = offsetOf(framed);
        if (digestAt(framed[side], offset, recipe) !== stored) {
          throw new SaveError(
            `a length in the ${side} now takes more or less room, which moves the checksum`,
            'In the profile, count its "at" from the other end; a negative offset counts from the last byte',
          );
        }
        const digest = digestOf(subjectOf(root, framed, content));
        const end = spliced(framed[side], offset, size, digest);
        return {
          ...framed,
          [side]: side === "header" && frame ? frame.resizeString(end, offset, digest.length - size) : end,
        };
      };
      return { root, bytes: document.write(root, { layer, apply }) };
    },
  };
}

function inSidecar({ sidecar: pattern, offset: stated = 0 }: InSidecar, recipe: Placing, around: Surroundings): Slot {
  const { document } = around;
  const old = around.sidecars?.read(pattern);
  // Other saves may keep their digests in a file that is not named after this one.
  const isOwn = pattern.includes("{");
  const offsetOf = (bytes: Buffer): number => (isOwn ? offsetIn(bytes, stated, recipe) : stated);
  const storedIn = (bytes: Buffer | undefined): string | undefined => bytes && digestAt(bytes, offsetOf(bytes), recipe);
  const stored = storedIn(old);
  const name = around.sidecars?.nameOf?.(pattern) ?? pattern;
  const holding = (digest: string): Sidecar => ({
    pattern,
    contentFor(current) {
      const base = [current, old].find((bytes) => storedIn(bytes) !== undefined);
      if (base) return withDigest(base, offsetOf(base), storedIn(base) as string, digest);
      if (stated) throw new SaveError(`${name} has no room for the checksum`, "Restore it from a backup");
      return Buffer.from(digest, "latin1");
    },
  });
  const subjectOf = (root: Value, file: Buffer, content: Buffer): Subject =>
    new Subject(document, root, { file: () => file, content: () => content });
  return {
    where: `in the file ${name}`,
    stored,
    isMisplaced: !!old?.length && stored === undefined,
    rivals: old && isOwn ? offsetsNear(old, stated, recipe).map((offset) => ({ sidecar: pattern, offset })) : [],
    subject: subjectOf(document.root, document.bytes, document.content.bytes),
    sidecar: stored === undefined ? undefined : holding(stored),
    write(root, digestOf) {
      const content = document.writeContent(root);
      const bytes = document.wrap(content);
      return { root, bytes, sidecar: holding(digestOf(subjectOf(root, bytes, content))) };
    },
  };
}

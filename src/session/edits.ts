import { pictureKind, pictureText } from "../core/insight/picture";
import { withComponent } from "../core/insight/vector-text";
import { END } from "../core/patch/children";
import { convert } from "../core/patch/convert";
import { type Operation, parsePatch } from "../core/patch/operation";
import { type Located, locate, type Path, parsePath, valueAt } from "../core/patch/path";
import { findChild } from "../core/readable/from-json";
import type { Json } from "../core/readable/json";
import { parseJson } from "../core/readable/parse";
import { type EditSite, segmentFor } from "../core/readable/place";
import { knownType } from "../core/readable/tags";
import { entryName, tagged } from "../core/readable/to-json";
import { nonFiniteNamed } from "../core/value/number";
import { FLOAT } from "../core/value/type";
import { type Container, isContainer, type Value } from "../core/value/value";
import { initialJson, usesCrlf } from "./details";
import type { Edit } from "./view";

/** A gesture in the tree as a patch, and the path that the user's attention goes to. */
export interface Plan {
  operations: Operation[];
  focus?: Path;
}

type Gesture = Exclude<Edit, { kind: "revert" | "reset" }>;

export function planEdit(edit: Gesture, root: Value, start: EditSite): Plan {
  if (edit.kind === "patch") return { operations: parsePatch(parseJson(edit.text)) };
  const target = locate(root, parsePath(edit.path), start);
  const { path, value, site } = target;
  const replace = (json: Json, at = path): Operation => ({ op: "replace", path: at, value: json });
  const replacing = (...operations: Operation[]): Plan => ({ operations, focus: path });
  switch (edit.kind) {
    case "set": {
      if (edit.editor === "json") return replacing(replace(typedValue(edit.text)));
      const keepsCrlf = value.kind === "text" && usesCrlf(value.text);
      return replacing(replace(keepsCrlf ? edit.text.replace(/\r?\n/g, "\r\n") : edit.text));
    }
    case "part": {
      if (value.kind !== "text") return replacing(replace(typedValue(edit.text), [...path, String(edit.index)]));
      const text = withComponent(value.text, edit.index, edit.text.trim());
      return replacing(
        replace(
          text ?? site.refuse(`${edit.text} does not suit this component`, "Type a number like the one it replaces"),
        ),
      );
    }
    case "color":
      return replacing(
        ...[...Buffer.from(edit.hex.slice(1), "hex")].map((byte, index) =>
          replace({ number: String(Math.round((1e4 * byte) / 255) / 1e4) }, [...path, String(index)]),
        ),
      );
    case "picture": {
      const bytes = Buffer.from(edit.base64, "base64");
      const extension =
        pictureKind(bytes) ?? site.refuse("the file is not a PNG or JPEG", "Choose a picture in one of those formats");
      return replacing(replace(pictureText({ extension, bytes }, value)));
    }
    case "paste":
      return replacing(replace(parseJson(edit.text)));
    case "add":
      return planAddition(edit, target);
    case "retype": {
      const type = knownType(edit.type, site);
      if (site.quietly(() => convert(value, type, target.parent, site)))
        return replacing({ op: "convert", path, to: edit.type });
      site.note(`The old value cannot become ${edit.type}, so it starts afresh.`);
      return replacing(replace(tagged(type, initialJson(type))));
    }
    case "remove":
      return { operations: [{ op: "remove", path }] };
    default:
      return planAmongSiblings(edit, root, target);
  }
}

/** `inf` and `nan` may be typed as the tree shows them. */
function typedValue(text: string): Json {
  return nonFiniteNamed(text.trim()) === undefined ? parseJson(text) : tagged(FLOAT, text.trim());
}

function planAddition(edit: Extract<Edit, { kind: "add" }>, { value, path, site }: Located): Plan {
  const name = value.kind === "dict" ? segmentFor(edit.name ?? "") : END;
  if (value.kind === "dict") refuseTaken(value, name, site);
  const demanded = isContainer(value) ? value.type.item : undefined;
  const type = demanded ?? (edit.type === undefined ? undefined : knownType(edit.type, site));
  const content = type?.kind === "text" && edit.type !== undefined ? edit.text : typedValue(edit.text);
  const json = type && !demanded ? tagged(type, content) : content;
  const focus = [...path, value.kind === "list" ? String(value.entries.length) : name];
  return { operations: [{ op: "add", path: [...path, name], value: json }], focus };
}

function refuseTaken(container: Container, name: string, site: EditSite): void {
  if (findChild(container, name, site) !== undefined)
    site.named(name).refuse("this key is there already", "Choose another name");
}

function planAmongSiblings(
  edit: Extract<Gesture, { kind: "rename" | "reorder" | "duplicate" | "remove" }>,
  root: Value,
  { path, key, site }: Located,
): Plan {
  const above = path.slice(0, -1);
  const parent = valueAt(root, above) as Container;
  const index = findChild(parent, path[path.length - 1], site) as number;
  const { length } = parent.entries;
  const nameAt = (position: number): string | undefined =>
    position < length ? segmentFor(entryName(parent, position)) : undefined;
  const transfer = (op: "move" | "copy", name: string, before?: string): Plan => ({
    operations: [{ op, from: path, path: [...above, name], before }],
    focus: [...above, name],
  });
  const parentSite = locate(root, above).site;

  if (edit.kind === "rename") {
    const name = segmentFor(edit.name);
    if (findChild(parent, name, site) !== index) refuseTaken(parent, name, parentSite);
    return name === nameAt(index) ? { operations: [], focus: path } : transfer("move", name, nameAt(index + 1));
  }
  if (edit.kind === "reorder") {
    const to = index + edit.by;
    if (to < 0 || to >= length) return { operations: [], focus: path };
    if (parent.kind === "list") return transfer("move", String(to));
    // Moving down is the next key moving up, which also works at the end.
    const [upper, lower] = [Math.min(index, to), Math.max(index, to)];
    const moved = [...above, nameAt(lower) as string];
    return { operations: [{ op: "move", from: moved, path: moved, before: nameAt(upper) }], focus: path };
  }
  if (parent.kind === "list") return transfer("copy", String(index + 1));
  for (let attempt = 1; attempt <= length; attempt++) {
    const name = copyName(key as Value, entryName(parent, index), attempt);
    if (name && findChild(parent, name, site) === undefined) return transfer("copy", name, nameAt(index + 1));
  }
  return site.refuse("this key has no next name", "Add a new entry and paste the value there");
}

/** `sword_2` for `sword`; for a number or vector, the first number counts up. */
function copyName(key: Value, name: string, attempt: number): string | undefined {
  if (key.kind === "text")
    return name.endsWith(")") && name.startsWith("$")
      ? `${name.slice(0, -1)}_${attempt + 1})`
      : `${name}_${attempt + 1}`;
  if (key.kind !== "int" && !key.type.fields) return undefined;
  return name.replace(/(?<=^|\()-?\d+/, (number) => String(BigInt(number) + BigInt(attempt)));
}

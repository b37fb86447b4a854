import { type Path, replacedAt, valueAt } from "../patch/path";
import { positionOf } from "../value/keys";
import { textValue, type Value, withEntries } from "../value/value";

/** `root` with the member at `path` replaced, added last or, for undefined, removed. */
export function withMember(root: Value, path: Path, value: Value | undefined): Value {
  const [parentPath, name] = [path.slice(0, -1), path[path.length - 1]];
  const parent = valueAt(root, parentPath);
  if (parent?.kind !== "dict") return root;
  const index = positionOf(parent.entries, textValue(name));
  const entries =
    index !== undefined && value
      ? parent.entries.withValue(index, value)
      : parent.entries.splice(
          index ?? parent.entries.length,
          index === undefined ? 0 : 1,
          value ? [{ key: textValue(name), value }] : [],
        );
  return replacedAt(root, parentPath, withEntries(parent, entries));
}

/** `path` as the save spells it. The game matches members in any case, so a person may have changed that. */
export function inStoredCase(root: Value, path: Path): Path {
  const spelled: string[] = [];
  for (const segment of path) {
    const parent = valueAt(root, spelled);
    const keys =
      parent?.kind === "dict" && !valueAt(parent, [segment]) ? [...parent.entries].map(({ key }) => key) : [];
    const key = keys.findLast((each) => each?.kind === "text" && each.text.toLowerCase() === segment.toLowerCase());
    spelled.push(key?.kind === "text" ? key.text : segment);
  }
  return spelled;
}

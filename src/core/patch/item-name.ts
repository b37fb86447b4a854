import { positionOf } from "../value/keys";
import { textValue, type Value } from "../value/value";

const ID_KEYS = ["id", "Id", "ID", "uid", "uuid", "guid", "Guid", "key", "Key", "name", "Name"].map((name) =>
  textValue(name),
);
const ID_ENDING = /(_id|[a-z]Id|[a-z]ID)$/;
const MAX_KEYS = 64;

/** The id or name by which a list item is known, if it has one. */
export function itemName(item: Value): string | undefined {
  if (item.kind !== "dict" || item.entries.length > MAX_KEYS) return undefined;
  const { entries } = item;
  const textAt = (index: number | undefined): string | undefined => {
    const value = index === undefined ? undefined : entries.valueAt(index);
    return value?.kind === "text" || value?.kind === "int" ? value.text : undefined;
  };
  for (const key of ID_KEYS) {
    const name = textAt(positionOf(entries, key));
    if (name) return name;
  }
  for (let index = 0; index < entries.length; index++) {
    const key = entries.keyAt(index);
    // Only the first member counts, after any of the serializer's own.
    if (key?.kind !== "text" || !key.text.startsWith("$"))
      return key?.kind === "text" && ID_ENDING.test(key.text) ? textAt(index) : undefined;
  }
  return undefined;
}

import { valueAt } from "../../patch/path";
import type { Place } from "../../readable/place";
import { preview } from "../../readable/to-json";
import { nearest } from "../../suggest";
import { sameValue } from "../../value/equal";
import { type Container, type Entry, isContainer, type Value } from "../../value/value";
import { childNamed, metadataOf, nameAt } from "../newtonsoft/metadata";
import { entryOf } from "../newtonsoft/write";
import { type ClassShape, isFilledInPlace, type Member, memberNamed } from "../shape";
import { changedEntries, isWrittenAs, rebuilt, type Settling, type Versions, withoutIds } from "./versions";

/** Puts new members in their declared position, and brings back the ones that the game would. */
export function settleClass(
  settler: Settling,
  shape: ClassShape,
  { before, after, written, place }: Versions<Container>,
): Value {
  const first = metadataOf(after).length;
  const isNew = before?.kind !== "dict" || metadataOf(before).$type !== metadataOf(after).$type;
  const changed = new Map(changedEntries(isNew ? undefined : before, after));
  const kept: { entry: Entry; member?: Member }[] = [];
  const added = new Map<Member, Value>();
  const present = new Set<Member | undefined>();

  for (const [index, entry] of [...after.entries].entries()) {
    const name = nameAt(after, index);
    const member = index < first ? undefined : memberNamed(shape, name);
    const versions = { before: changed.get(index), after: entry.value, place: place.child(after, index) };
    let value: Value | undefined = entry.value;
    if (member && changed.has(index) && present.has(member))
      settler.refuse(
        versions.place,
        `The game reads this as ${member.name}, which is there already. Edit that member.`,
      );
    else if (member && changed.has(index))
      value = settleMember(settler, member, versions, childNamed(written, member.name), isNew);
    else if (member?.get) value = recomputed(settler, versions.place, value, childNamed(written, member.name));
    else if (changed.has(index) && index >= first)
      value = settleUnknown(settler, shape, entry, versions, childNamed(written, name));
    present.add(member);
    if (value && member && changed.has(index) && !versions.before) added.set(member, value);
    else if (value) kept.push({ entry: { ...entry, value }, member });
  }

  for (const member of shape.members) {
    const value = present.has(member) ? undefined : childNamed(written, member.name);
    const wasRemoved = !isNew && !settler.isMigration && !!childNamed(before, member.name);
    if (!value || !(isNew || wasRemoved || member.get || member.when)) continue;
    // What is not known is left for the game to supply.
    if (member.valueGap || JSON.stringify(member.initial)?.includes("$unknown")) continue;
    if (wasRemoved)
      settler.note(
        place.named(member.name),
        "warning",
        `The game brings this member back, so it is stored as ${preview(value)}.`,
      );
    added.set(member, withoutIds(value));
  }
  for (const [member, value] of added) {
    const at = kept.findLastIndex(
      (other, index) => index < first || (other.member && other.member.index < member.index),
    );
    kept.splice(at + 1, 0, { entry: entryOf(member.name, value), member });
  }
  const typeName = isNew && metadataOf(after).$type === undefined ? valueAt(written, ["$type"]) : undefined;
  if (typeName) kept.splice(first, 0, { entry: entryOf("$type", typeName) });
  return rebuilt(
    after,
    kept.map(({ entry }) => entry),
  );
}

function recomputed(settler: Settling, place: Place, stored: Value, written: Value | undefined): Value | undefined {
  if (written && isWrittenAs(stored, written)) return stored;
  settler.note(
    place,
    "info",
    written
      ? `The game computes this, so it becomes ${preview(written)}.`
      : "The game computes this, and now leaves it out.",
  );
  return written;
}

function settleMember(
  settler: Settling,
  member: Member,
  versions: Omit<Versions, "written">,
  written: Value | undefined,
  isInNewObject: boolean,
): Value | undefined {
  const { after, place } = versions;
  const isFilled =
    member.reuses && isFilledInPlace(member.shape) && isContainer(after) && !!member.initial && !member.get;
  if (!member.writable && !member.entry.parameter && !member.valueGap && !isFilled) {
    if (written && sameValue(after, written)) return after;
    if (isInNewObject || settler.isMigration) return recomputed(settler, place, after, written);
    settler.refuse(
      place,
      `The game would drop this value, since ${member.get ? `it computes the member as ${member.entry.get ?? "its rule says"}` : "the member has no setter that Newtonsoft can use"}. ${member.get ? "Edit what it is computed from." : "Leave it as it was."}`,
    );
    return after;
  }
  if (written) return settler.settle(member.shape, { ...versions, written });
  if (member.when || member.conditionGap || member.entry.access === "writeOnly") {
    settler.note(place, "warning", "The game loads this member but, as things stand, leaves it out of its next save.");
    return after;
  }
  settler.note(
    place,
    "info",
    `The game leaves out a member that is ${after.kind === "null" ? "null" : "at its default"}, so it is not stored.`,
  );
  return undefined;
}

function settleUnknown(
  settler: Settling,
  shape: ClassShape,
  { key, value }: Entry,
  versions: Omit<Versions, "written">,
  written: Value | undefined,
): Value {
  if (written) return settler.settle({ kind: "token", name: "JToken" }, { ...versions, written });
  // It came from the file as it is, inside an object that was moved or copied.
  if (key?.origin && value.origin) return value;
  const slip = nearest(
    versions.place.segment,
    shape.members.map(({ name }) => name),
  );
  const reason = `${shape.name} has no such member, so the game would drop it.`;
  if (versions.before || settler.isMigration)
    settler.note(versions.place, "warning", `${reason} It stays in the file until the game saves.`);
  else settler.refuse(versions.place, `${reason} ${slip ? `Did you mean ${slip}?` : "Remove it."}`);
  return value;
}

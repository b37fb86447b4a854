import type { Severity } from "../../problem";
import type { Place } from "../../readable/place";
import { newContainer } from "../../value/entries";
import { sameValue } from "../../value/equal";
import { positionOf } from "../../value/keys";
import { type Container, type Entry, isContainer, type Value, withEntries } from "../../value/value";
import { differences } from "../difference";
import { metadataOf, nameAt } from "../newtonsoft/metadata";
import type { Shape } from "../shape";

/** One place of a save: as it was, as it was edited, and as the game writes the edited value. */
export interface Versions<Edited extends Value = Value> {
  readonly before: Value | undefined;
  readonly after: Edited;
  readonly written: Edited;
  readonly place: Place;
}

/** The settler, as the code that it calls sees it. */
export interface Settling {
  readonly isMigration: boolean;
  settle(declared: Shape, versions: Versions): Value;
  note(place: Place, severity: Severity, message: string): void;
  refuse(place: Place, message: string): void;
}

export const isWrittenAs = (stored: Value, written: Value): boolean => !!differences(stored, written).next().done;

/** The game numbers objects afresh, so its ids could collide with the file's. */
export function withoutIds(value: Value): Value {
  if (!isContainer(value) || value.origin) return value;
  const { $id, length } = metadataOf(value);
  const entries = [...value.entries]
    .slice($id === undefined ? 0 : 1)
    .map((entry) => ({ ...entry, value: withoutIds(entry.value) }));
  return length === 2 && entries.length === 1 && $id && value.kind === "dict" && nameAt(value, 1) === "$values"
    ? entries[0].value
    : newContainer(value.type, entries);
}

/** The entries of `after` that are not as they were, each with the value that it replaces if there is one. */
export function* changedEntries(
  before: Value | undefined,
  after: Container,
): Generator<[index: number, old: Value | undefined]> {
  const old = before?.kind === after.kind ? (before as Container).entries : undefined;
  const now = after.entries;
  for (let [index, next] = [0, 0]; index < now.length;) {
    const shared = old?.sharedWith(now, next, index);
    if (shared) {
      [index, next] = [index + shared, next + shared];
      continue;
    }
    const { key, value } = now.at(index);
    const isAt = (position: number): boolean =>
      !!old && position < old.length && sameValue(old.at(position).value, value);
    const removed = (old?.length ?? 0) - next - (now.length - index);
    let position: number | undefined = next;
    if (!old || key) position = old && positionOf(old, key as Value);
    else if (removed !== 0 && !isAt(next))
      position = removed < 0 ? undefined : isAt(next + removed) ? next + removed : next;
    if (position === undefined || !isAt(position))
      yield [index, position === undefined ? undefined : old?.at(position).value];
    [index, next] = [index + 1, position === undefined ? next : position + 1];
  }
}

export const rebuilt = (container: Container, entries: Entry[]): Container =>
  withEntries(container, container.entries.splice(0, container.entries.length, entries));

import { changesBetween } from "../patch/changes";
import type { Path } from "../patch/path";
import { counted } from "../problem";
import { type Place, WILDCARD } from "../readable/place";
import { preview } from "../readable/to-json";
import { sameValue } from "../value/equal";
import { isContainer, type Value } from "../value/value";

/** One thing that a step did to a save. */
export interface Effect {
  kind: "dropped" | "retyped" | "moved" | "added" | "changed";
  path: string;
  message: string;
}

export const isLoss = ({ kind }: Effect): boolean => kind === "dropped" || kind === "retyped";

/** A path with wildcards for its indexes, under which the same effect on many items is counted once. */
export const pathPattern = (path: string): string => path.replace(/\/\d+(?=\/|$)/g, "/*");

interface Placed {
  place: Place;
  value: Value;
}

/**
 * What differs between two trees. A value that turns up under another path has moved, and is not lost. With
 * `lossesOnly` the other effects may be left out, which spares describing a million of them.
 */
export function effectsBetween(
  before: Value,
  after: Value,
  ignored: (string | undefined)[],
  { lossesOnly = false, movedFrom }: { lossesOnly?: boolean; movedFrom?: Path[] } = {},
): Effect[] {
  const effects: Effect[] = [];
  const [removed, added]: Placed[][] = [[], []];
  for (const change of changesBetween(before, after)) {
    if (
      lossesOnly &&
      change.kind === "replaced" &&
      change.before.type === change.after.type &&
      !isContainer(change.before)
    )
      continue;
    const { place } = change;
    const { path } = place;
    if (ignored.includes(path)) continue;
    if (change.kind === "removed") removed.push({ place, value: change.before });
    else if (change.kind === "added") added.push({ place, value: change.after });
    else if (change.kind === "reordered") effects.push({ kind: "changed", path, message: "Reordered." });
    else effects.push(replacement(path, change.before, change.after));
  }
  if (lossesOnly && removed.length === 0) return effects;
  const arrivals = new Arrivals(added, movedFrom);
  const homeless = removed.filter((each) => !arrivals.claim(each, effects));
  if (homeless.length) arrivals.lookInside();
  for (const each of homeless) for (const effect of fateOf(each, arrivals)) effects.push(effect);
  for (const { place, value } of arrivals.unclaimed)
    effects.push({ kind: "added", path: place.path, message: `Added ${preview(value)}.` });
  return effects;
}

function replacement(path: string, before: Value, after: Value): Effect {
  const change = `${preview(before, 40)} → ${preview(after, 40)}.`;
  if (before.type.name !== after.type.name && before.kind !== "null")
    return { kind: "retyped", path, message: `Changed from ${before.type.name} to ${after.type.name}: ${change}` };
  const lost = isContainer(before) && isContainer(after) ? before.entries.length - after.entries.length : 0;
  if (lost > 0) return { kind: "dropped", path, message: `Dropped ${counted(lost, "entry", "entries")}: ${change}` };
  return { kind: "changed", path, message: change };
}

function* childrenOf({ place, value }: Placed): Generator<Placed> {
  if (!isContainer(value) || value.type.packed) return;
  for (let index = 0; index < value.entries.length; index++)
    yield { place: place.child(value, index), value: value.entries.valueAt(index) };
}

/** A container that was taken apart has lost only the children that went nowhere. */
function fateOf(gone: Placed, arrivals: Arrivals): Effect[] {
  const moves: Effect[] = [];
  if (arrivals.claim(gone, moves)) return moves;
  const parts = arrivals.isEmpty ? [] : [...childrenOf(gone)].flatMap((child) => fateOf(child, arrivals));
  if (parts.some(({ kind }) => kind === "moved")) return parts;
  return [{ kind: "dropped", path: gone.place.path, message: `Dropped ${preview(gone.value)}.` }];
}

/** Any index matches another, since earlier operations may have renumbered a list. */
function liesIn({ segments }: Place, pattern: Path): boolean {
  const isIndex = (segment: string): boolean => /^\d+$/.test(segment);
  return (
    pattern.length <= segments.length &&
    pattern.every((each, at) => each === WILDCARD || each === segments[at] || (isIndex(each) && isIndex(segments[at])))
  );
}

/** Records often share a long start, such as the name of their class. */
const LABEL_LENGTH = 1000;

/** The values that are new at their paths, each of which can account for one that is gone. */
class Arrivals {
  readonly unclaimed: Set<Placed>;
  /** Last first, so that pairing in order takes from the end. */
  private readonly byPreview = new Map<string, Placed[]>();

  constructor(
    added: Placed[],
    private readonly movedFrom?: Path[],
  ) {
    this.unclaimed = new Set(added);
    this.index(added);
  }

  get isEmpty(): boolean {
    return this.unclaimed.size === 0;
  }

  lookInside(): void {
    const inside: Placed[] = [];
    const visit = (parent: Placed): void => {
      for (const child of childrenOf(parent)) {
        inside.push(child);
        visit(child);
      }
    };
    this.unclaimed.forEach(visit);
    this.index(inside);
  }

  claim({ place, value }: Placed, effects: Effect[]): boolean {
    if (this.movedFrom && !this.movedFrom.some((from) => liesIn(place, from))) return false;
    const candidates = this.byPreview.get(preview(value, LABEL_LENGTH)) ?? [];
    const index = candidates.findLastIndex((candidate) => sameValue(candidate.value, value));
    if (index < 0) return false;
    const [arrival] = candidates.splice(index, 1);
    this.unclaimed.delete(arrival);
    effects.push({ kind: "moved", path: place.path, message: `Moved to ${arrival.place.path}.` });
    return true;
  }

  private index(values: Placed[]): void {
    for (const placed of values.toReversed()) {
      const label = preview(placed.value, LABEL_LENGTH);
      if (!this.byPreview.get(label)?.push(placed)) this.byPreview.set(label, [placed]);
    }
  }
}

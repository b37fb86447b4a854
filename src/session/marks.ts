import { type Change, changesBetween } from "../core/patch/changes";
import type { Value } from "../core/value/value";

const MAX_CHANGES = 5000;

/** The unsaved changes, by path. */
export class Marks {
  readonly changes: Change[] = [];
  private readonly byPath = new Map<string, Change>();
  private readonly above = new Set<string>();

  /** The digest is not a change of the user's, though it differs after undoing past a save. */
  constructor(saved: Value, current: Value, digestPath: string | undefined) {
    for (const change of changesBetween(saved, current)) {
      const { path } = change.place;
      if (path === digestPath) continue;
      if (this.changes.push(change) === MAX_CHANGES) break;
      if (change.kind !== "removed") this.byPath.set(path, change);
      for (let place = change.place.parent; place && !this.above.has(place.path); place = place.parent)
        this.above.add(place.path);
    }
  }

  at(path: string): Change | undefined {
    return this.byPath.get(path);
  }

  hasInside(path: string): boolean {
    return this.above.has(path);
  }
}

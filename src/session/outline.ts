import { lookupSite, type Path } from "../core/patch/path";
import { findChild } from "../core/readable/from-json";
import { pointerOf, segmentFor } from "../core/readable/place";
import { entryName } from "../core/readable/to-json";
import { type Container, isContainer, type Value } from "../core/value/value";
import type { Row } from "./view";

/** One visible line: a value, or a range of its parent's entries. */
export interface Line extends Pick<Row, "id" | "parentId" | "path" | "depth" | "position" | "siblings"> {
  /** Left out for a save whose root is not a container. */
  parent?: Container;
  index: number;
  /** For a range, the index after its last entry. */
  end?: number;
  value: Value;
  expanded?: boolean;
}

/** Longer containers fold into ranges of a hundred, and those again. */
const [MAX_UNFOLDED, RANGE] = [200, 100];
const INITIAL_LINES = 40;
/** More components than this do not fit on one line. */
export const MAX_PARTS = 4;

export function isExpandable(value: Value): value is Container {
  return isContainer(value) && value.entries.length > (value.type.fields ? MAX_PARTS : 0);
}

/** How many entries each child of the range from `from` to `to` covers. */
function stepOf(from: number, to: number): number {
  let step = 1;
  if (to - from > MAX_UNFOLDED) while (step * RANGE < to - from) step *= RANGE;
  return step;
}

/** `~` followed by neither 0 nor 1 is in no path. */
const rangeId = (path: string, from: number, step: number): string => `${path}~r${from}+${step}`;
const childPath = (path: string, container: Container, index: number): string =>
  path + pointerOf([segmentFor(entryName(container, index))]);

/** Which rows are expanded, and the lines that follow from that. Only what is visible is ever built. */
export class Outline {
  expanded = new Set<string>();

  linesOf(root: Value): Line[] {
    if (!isContainer(root) || root.type.fields)
      return [{ id: "", path: "", depth: 0, position: 1, siblings: 1, index: 0, value: root }];
    const lines: Line[] = [];
    const list = (
      parent: Container,
      path: string,
      from: number,
      to: number,
      depth: number,
      parentId?: string,
    ): void => {
      const step = stepOf(from, to);
      const siblings = Math.ceil((to - from) / step);
      for (let index = from, position = 1; index < to; index += step, position++) {
        const common = { parentId, depth, position, siblings, parent, index };
        if (step > 1) {
          const [id, end] = [rangeId(path, index, step), Math.min(index + step, to)];
          lines.push({ ...common, id, path, end, value: parent, expanded: this.expanded.has(id) });
          if (this.expanded.has(id)) list(parent, path, index, end, depth + 1, id);
          continue;
        }
        const [id, { value }] = [childPath(path, parent, index), parent.entries.at(index)];
        const expanded = isExpandable(value) ? this.expanded.has(id) : undefined;
        lines.push({ ...common, id, path: id, value, expanded });
        if (expanded) list(value as Container, id, 0, (value as Container).entries.length, depth + 1, id);
      }
    };
    list(root, "", 0, root.entries.length, 0);
    return lines;
  }

  /** Opens the top of the save as far as fills about one screen, and in any case a lone container. */
  expandInitially(root: Value): void {
    for (let depth = 0; depth < 3; depth++) {
      const lines = this.linesOf(root);
      const closed = lines.filter(
        (line) => line.depth === depth && line.expanded === false && line.end === undefined && !line.value.type.packed,
      );
      const added = closed.reduce(
        (sum, { value }) => sum + Math.min((value as Container).entries.length, MAX_UNFOLDED),
        0,
      );
      if (lines.length + added > INITIAL_LINES && !(depth === 0 && closed.length === 1)) return;
      for (const { id } of closed) this.expanded.add(id);
    }
  }

  /** Expands whatever hides `path`, as far as it exists, and returns the id of that row. */
  reveal(root: Value, path: Path): string {
    let [value, id] = [root, ""];
    for (const segment of path) {
      const index = isExpandable(value) ? findChild(value, segment, lookupSite()) : undefined;
      if (!isExpandable(value) || index === undefined) break;
      this.expanded.add(id);
      for (let [from, to] = [0, value.entries.length], step = stepOf(from, to); step > 1; step = stepOf(from, to)) {
        from = index - (index % step);
        to = Math.min(from + step, to);
        this.expanded.add(rangeId(id, from, step));
      }
      [id, value] = [childPath(id, value, index), value.entries.valueAt(index)];
    }
    return id;
  }
}

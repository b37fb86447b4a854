import { setImmediate as pause } from "node:timers/promises";
import { search } from "../core/insight/search";
import { type Size, sizeInWords, sizesOf } from "../core/insight/sizes";
import type { Slow } from "../core/insight/slow";
import { locate, parsePath } from "../core/patch/path";
import { printable } from "../core/readable/format";
import { EditSite, type Place } from "../core/readable/place";
import type { Value } from "../core/value/value";
import { declaredAdditions, declaredDetail, declaredRow, helpFor } from "./declared";
import { additionsTo, detailOf } from "./details";
import { entityRow } from "./entity-rows";
import { type Line, Outline } from "./outline";
import { changeRow, rowFor } from "./rows";
import type { Session } from "./session";
import type { Additions, Browsing, Detail, Matches, Page, Row, SizeRow } from "./view";

const MAX_LISTED_MATCHES = 10_000;
const WORK_MILLISECONDS = 5;
const SIZE_LEVELS = 4;

/** What the webview looks at: rows, details, matches and sizes. It changes nothing. */
export class Browser implements Browsing {
  /** The save that sizes are compared with. */
  baseline?: Value;
  private readonly outline = new Outline();
  private onlyChanges = false;
  private cached?: { root: Value; lines: Line[] };
  private matches: Place[] = [];
  private sizeRequests = 0;

  constructor(private readonly session: Session) {}

  private get lines(): Line[] {
    const { root } = this.session;
    if (this.cached?.root !== root) this.cached = { root, lines: this.outline.linesOf(root) };
    return this.cached.lines;
  }

  rows(first: number, count: number): Page {
    const { marks, digestPath, revision, save } = this.session;
    if (this.onlyChanges) {
      const total = marks.changes.length;
      return {
        revision,
        total,
        first,
        rows: marks.changes.slice(first, first + count).map((change, order) => changeRow(change, first + order, total)),
      };
    }
    const context = { marks, digestPath, allowObjects: save.format.allowObjects ?? false };
    return {
      revision,
      total: this.lines.length,
      first,
      rows: this.lines.slice(first, first + count).map((line) => this.described(rowFor(line, context), line)),
    };
  }

  private described(row: Row, { value, end }: Line): Row {
    const { save, root } = this.session;
    if (end !== undefined || !(save.format.model || save.format.registry)) return row;
    const path = parsePath(row.path);
    return entityRow(declaredRow(row, value, helpFor(save, root, path)), value, path, save, root);
  }

  restore(expanded: string[] | undefined, onlyChanges: boolean): string[] {
    if (expanded) this.outline.expanded = new Set(expanded);
    else if (this.outline.expanded.size === 0) this.outline.expandInitially(this.session.root);
    [this.onlyChanges, this.cached] = [onlyChanges, undefined];
    return [...this.outline.expanded];
  }

  expand(id: string, expanded: boolean): string[] {
    if (expanded) this.outline.expanded.add(id);
    else this.outline.expanded.delete(id);
    this.cached = undefined;
    return [...this.outline.expanded];
  }

  reveal(path: string): ReturnType<Browsing["reveal"]> {
    const id = this.outline.reveal(this.session.root, parsePath(path));
    this.cached = undefined;
    const index = this.onlyChanges
      ? this.session.marks.changes.findIndex(({ place }) => place.path === id)
      : this.lines.findIndex((line) => line.id === id);
    return { id, index, expanded: [...this.outline.expanded] };
  }

  detail(pointer: string): Detail {
    const [{ root, save }, path] = [this.session, parsePath(pointer)];
    return declaredDetail(detailOf(root, path), locate(root, path).value, helpFor(save, root, path));
  }

  keyName(path: string): string {
    return locate(this.session.root, parsePath(path)).path.at(-1) ?? "";
  }

  additions(path: string): Additions {
    const { root, save } = this.session;
    const container = locate(root, parsePath(path), new EditSite(save.document.scope, []));
    return declaredAdditions(additionsTo(container), container.value, helpFor(save, root, container.path));
  }

  async search(query: string): Promise<Matches | undefined> {
    const matches: Place[] = [];
    this.matches = matches;
    const { root } = this.session;
    function* find(): Slow<Matches> {
      let count = 0;
      for (const place of query ? search(root, query) : []) {
        if (place && count++ < MAX_LISTED_MATCHES) matches.push(place);
        yield;
      }
      return { count, listed: matches.length };
    }
    return inSlices(find(), () => this.matches === matches);
  }

  matchPath(index: number): string {
    return this.matches[index]?.path ?? "";
  }

  async sizes(pattern: string): Promise<SizeRow | undefined> {
    const worded = (size: Size): SizeRow => ({
      ...size,
      name: printable(size.name),
      shown: sizeInWords(size),
      children: size.children.map(worded),
    });
    const { root } = this.session;
    const work = sizesOf(root, parsePath(pattern), SIZE_LEVELS, this.baseline);
    const request = ++this.sizeRequests;
    const size = await inSlices(work, () => request === this.sizeRequests && root === this.session.root);
    return size && worded(size);
  }
}

/** Lets rows and edits be answered during `work`. Undefined if it is no longer wanted before it ends. */
async function inSlices<Result>(work: Slow<Result>, isWanted: () => boolean): Promise<Result | undefined> {
  for (let sliceStart = performance.now(); ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - sliceStart < WORK_MILLISECONDS) continue;
    await pause();
    if (!isWanted()) return undefined;
    sliceStart = performance.now();
  }
}

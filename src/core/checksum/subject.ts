import type { Document } from "../document/document";
import { type Path, parsePath, startsWith } from "../patch/path";
import type { Value } from "../value/value";
import type { ByteSource } from "./recipe";

type Bytes = Partial<Record<ByteSource, () => Buffer>>;

/** One version of a save as a digest sees it: the document that holds the digest, and the bytes around it. */
export class Subject {
  private collapsed?: Value;

  constructor(
    readonly document: Document,
    readonly root: Value,
    readonly bytes: Bytes = {},
    /** Where `document` is in the save. */
    readonly prefix: Path = [],
    /** Within `document`, if the digest is one of its values. */
    readonly digestPath?: Path,
  ) {}

  /** `root` with each embedded document as a string again. */
  get outer(): Value {
    this.collapsed ??= this.document.collapse(this.root);
    return this.collapsed;
  }

  /** A path of the whole save as a path of `document`; undefined if it leads elsewhere. */
  within(pointer: string): Path | undefined {
    const path = parsePath(pointer);
    return startsWith(path, this.prefix) ? path.slice(this.prefix.length) : undefined;
  }
}

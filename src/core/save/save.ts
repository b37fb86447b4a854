import { type Seal, verify } from "../checksum/seal";
import { Document } from "../document/document";
import { attempt } from "../problem";
import type { Format, ProfileEntry } from "../profile/format";
import type { Value } from "../value/value";

export interface OpenOptions {
  /** What the profile says about this file. */
  entry?: ProfileEntry;
  key?: string;
  /** The bytes of other saves of the same game. */
  neighbours?(): Iterable<Buffer>;
}

/** A save as it is on disk. */
export interface Save {
  readonly bytes: Buffer;
  readonly root: Value;
  readonly format: Format;
  readonly document: Document;
  readonly seal: Seal;
  readonly options: OpenOptions;
}

/** Opens bytes whose format is known. Throws a SaveError if they cannot be read, but not for a wrong checksum. */
export function openAs(format: Format, bytes: Buffer, options: OpenOptions): Save {
  const document = new Document(bytes, format);
  function* examples(): Generator<Document> {
    for (const neighbour of options.neighbours?.() ?? []) {
      const example = attempt(() => new Document(neighbour, format));
      if (example instanceof Document) yield example;
    }
  }
  const seal = verify(document, format.checksum, { key: options.key, examples });
  return { bytes, root: document.root, format, document, seal, options };
}

export function formatTitle({ format, document }: Save): string {
  return [format.name ?? document.syntax.title, ...document.wrappers.map(({ label }) => label).reverse()].join(", ");
}

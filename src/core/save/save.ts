import { type Seal, verify } from "../checksum/seal";
import type { Sidecars, Surroundings } from "../checksum/slot";
import { Document } from "../document/document";
import { attempt } from "../problem";
import type { Format, ProfileEntry } from "../profile/format";
import type { Value } from "../value/value";
import { gameTextsFor, ModelledDocument, readByNewtonsoft, recipeFor } from "./modelled";
import { shownFor } from "./overlay";

export interface OpenOptions {
  /** What the profile says about this file. */
  entry?: ProfileEntry;
  key?: string;
  /** The checksum's secret, if it is not `key`. */
  checksumKey?: string;
  /** The bytes of other saves of the same game. */
  neighbours?(): Iterable<Buffer>;
  sidecars?: Sidecars;
}

/** A save as it is on disk. */
export interface Save {
  readonly bytes: Buffer;
  readonly root: Value;
  /** The file's own tree, if `root` shows it laid over an initial state. */
  readonly stored?: Value;
  readonly format: Format;
  readonly document: Document;
  readonly seal: Seal;
  readonly options: OpenOptions;
}

/** The neighbours that open in the same format. */
export function* examplesFor(format: Format, { neighbours, key }: OpenOptions): Generator<Surroundings> {
  for (const neighbour of neighbours?.() ?? []) {
    const document = attempt(() => new Document(neighbour, format, { key }));
    if (document instanceof Document) yield { document };
  }
}

export function sealed(format: Format, document: Document, options: OpenOptions, sidecars = options.sidecars): Save {
  const seal = verify(recipeFor(format, document.root), {
    document,
    sidecars,
    key: options.checksumKey ?? options.key,
    examples: () => examplesFor(format, options),
    gameTexts: gameTextsFor(format),
  });
  return { bytes: document.bytes, ...shownFor(format, document.root), format, document, seal, options };
}

/** Opens bytes whose format is known. Throws a SaveError if they cannot be read, but not for a wrong checksum. */
export function openAs(format: Format, bytes: Buffer, options: OpenOptions, sidecars = options.sidecars): Save {
  const [classes, context] = [format.model?.classes, { key: options.key }];
  if (!classes) return sealed(format, new Document(bytes, format, context), options, sidecars);
  const modelled = readByNewtonsoft(format, classes.at);
  return sealed(modelled, new ModelledDocument(classes, bytes, modelled, context), options, sidecars);
}

export function formatTitle({ format, document }: Save): string {
  return [format.name ?? document.syntax.title, ...document.wrappers.map(({ label }) => label).reverse()].join(", ");
}

import type { Classes } from "../model/classes";
import type { LayoutName } from "../model/layout";
import type { Registry } from "../model/registry";
import type { BLANKS } from "../model/reload";
import type { Runtime } from "../model/shape";
import type { Value } from "../value/value";

/** A profile's `model`. docs/csharp-model.md describes each key. */
export interface ModelSpec {
  file: string;
  runtime?: Runtime;
  source?: string;
  symbols?: string[];
  root?: string;
  at?: string;
  hashed?: { layout: LayoutName; blank?: keyof typeof BLANKS };
  /** Read with the profile. */
  classes?: Classes;
  /** The source files that have changed since the model was learned; none if the source is not at hand. */
  changedSources?(): string[];
}

export interface RegistrySpec extends Registry {
  initial?: string;
  /** The content of `initial`, read with the profile. */
  initialState?: Value;
}

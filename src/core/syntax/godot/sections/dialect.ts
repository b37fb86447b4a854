import type { Site } from "../../../value/rules";
import type { TextNotation } from "../text/notation";
import type { VariantScanner } from "../text/scan";
import type { GodotVersion } from "../variants";
import type { Header } from "./scan";

/** How a ConfigFile and a text resource, which share their grammar, differ. */
export interface SectionDialect {
  /** Headers have `name=value` fields, and values may refer to other sections: this is a resource. */
  readonly hasFields: boolean;
  readonly equals: string;
  readHeader(scanner: VariantScanner, open: number): Header;
  /** What follows the opening bracket, for the section that is shown as `name`. */
  spellName(name: string, notation: TextNotation): string;
  /** Refuses a name that would not load as itself. */
  checkName(name: string, version: GodotVersion, site: Site): void;
}

import type { Rules } from "../value/rules";
import type { Value } from "../value/value";
import type { Json } from "./json";
import type { EditSite } from "./place";

/** Rules for a save whose types are declared outside it, and are applied after typing. */
export interface DeclaredRules extends Rules {
  /** Whether the declared type settles what `json` becomes there, so that the type of `old` says nothing. */
  decides(path: readonly string[], json: Json, old: Value): boolean;
}

export function isLeftToDeclaration(json: Json, old: Value | undefined, { rules, place }: EditSite): boolean {
  return "decides" in rules && (!old || (rules as DeclaredRules).decides(place.segments, json, old));
}

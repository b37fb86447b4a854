import { isChangedOnly, overlay, registryProblems, toChangedOnly } from "../model/registry";
import { attempt, SaveError } from "../problem";
import type { Format } from "../profile/format";
import type { Value } from "../value/value";
import type { Save } from "./save";
import { standingOf } from "./version";

/** The trees of a save whose file holds `stored`: a changed-only one is shown laid over the initial state. */
export function shownFor(format: Format, stored: Value): Pick<Save, "root" | "stored"> {
  const { registry } = format;
  const asItIs = { root: stored, stored: undefined };
  if (!registry?.initialState || !isChangedOnly(registry, stored)) return asItIs;
  // The overlay would hide a repeated id, and would mix an older save with values of the current version.
  if (registryProblems(registry, stored).ids.length || standingOf(stored, format).age === "older") return asItIs;
  const root = attempt(() => overlay(registry, registry.initialState as Value, stored));
  return root instanceof SaveError ? asItIs : { root, stored };
}

/** What the file must hold for `root`, an edited form of `save.root`. */
export function storedFor({ format: { registry }, stored }: Save, root: Value): Value {
  const isOverlay = stored && registry?.initialState && isChangedOnly(registry, root);
  return isOverlay ? toChangedOnly(registry, registry.initialState as Value, root, stored) : root;
}

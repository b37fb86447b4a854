import { counterpartIn, isChangedOnly, reset, toChangedOnly, toFull } from "../model/registry";
import type { Path } from "../patch/path";
import { SaveError, UsageError } from "../problem";
import type { RegistrySpec } from "../profile/model";
import type { Value } from "../value/value";
import type { Save } from "./save";
import { type Draft, draftOf } from "./write";

export type Form = "full" | "changed-only";
export type Origin = "initial" | "saved";

export function registryOf({ format: { registry } }: Save): RegistrySpec {
  if (registry) return registry;
  throw new UsageError("no profile says that this save is made of entities", 'Add "registry" to savewright.json');
}

function stateOf(save: Save, origin: Origin): Value {
  const state = origin === "saved" ? save.root : registryOf(save).initialState;
  if (state) return state;
  throw new UsageError("the initial state is not known", 'Name its file as "initial" in the profile\'s "registry"');
}

export function formOf(save: Save): Form {
  return isChangedOnly(registryOf(save), save.root) ? "changed-only" : "full";
}

/** `root` with one entity, or all of them, as they are in the initial state or in the file. */
export function resetTo(origin: Origin, save: Save, root: Value, entityId?: string): Value {
  return reset(registryOf(save), root, stateOf(save, origin), entityId);
}

/** What the initial state or the file has for the value at `path` of `root`. */
export function valueIn(origin: Origin, save: Save, root: Value, path: Path): Value | undefined {
  return counterpartIn(registryOf(save), stateOf(save, origin), root, path);
}

/** The save with every model in it, or with only those that differ from the initial state. */
export function draftAs(form: Form, save: Save): Draft {
  const [registry, initial] = [registryOf(save), stateOf(save, "initial")];
  if (registry.changedOnly === undefined)
    throw new UsageError(
      "the profile does not say that the game reads changed-only saves",
      'Add "changedOnly" to its "registry"',
    );
  const { stored = save.root } = save;
  if (formOf(save) === "changed-only" && !save.stored) {
    throw new SaveError(
      "this save cannot be laid over the initial state",
      "Migrate it to the current version, and mend the ids that check reports",
    );
  }
  const root =
    form === "changed-only"
      ? toChangedOnly(registry, initial, save.root, save.stored)
      : save.stored
        ? toFull(registry, initial, stored)
        : stored;
  return draftOf({ ...save, root: stored, stored: undefined }, root);
}

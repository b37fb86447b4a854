import { registryProblems } from "../model/registry";
import type { Problem } from "../problem";
import type { Format } from "../profile/format";
import type { Value } from "../value/value";
import type { Save } from "./save";

/** The save as the game has it after loading, as far as that is known. */
export function asLoaded({ format, root }: Save): Value {
  return format.model?.classes?.asLoaded(root) ?? root;
}

/** Why the game's classes cannot read the save. */
export function loadFailures({ format: { model, registry }, root }: Save): Problem[] {
  const unregistered = registry ? registryProblems(registry, root).unregistered : [];
  if (unregistered.length || !model?.classes) return unregistered;
  const loaded = model.classes.load(root);
  return loaded.readable ? [] : model.classes.placed([loaded.problem]);
}

/** What the model has to assume about this save, each at its first place. */
export function assumptionsAbout({ format: { model }, root }: Save): Problem[] {
  const loaded = model?.classes?.load(root);
  return model?.classes && loaded?.readable ? model.classes.placed(loaded.assumptions) : [];
}

/** The first place at which the text that the game hashes differs from the file. */
export function firstRespelling({ format: { model }, root, stored = root }: Save): Problem | undefined {
  const loaded = model?.classes?.load(stored);
  const difference = loaded?.readable ? loaded.firstDifference() : undefined;
  return difference && model?.classes?.placed([difference])[0];
}

const MAX_NAMED_FILES = 3;

export function staleSource({ model }: Format): Problem[] {
  const files = model?.changedSources?.() ?? [];
  if (files.length === 0) return [];
  const more = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : "";
  const message = `The source has changed since the model was learned: ${files.slice(0, MAX_NAMED_FILES).join(", ")}${more}. Learn it again with Set Up This Game or savewright init.`;
  return [{ severity: "warning", message }];
}

/** What the model and the registry find in a save that the game can read. */
export function loadingProblems(save: Save): Problem[] {
  const { format, root } = save;
  const [classes, { registry }] = [format.model?.classes, format];
  const loaded = classes?.load(root);
  // The others are members that a good save does without too.
  const absences = loaded?.readable ? loaded.warnings.filter(({ severity }) => severity !== "info") : [];
  return [
    ...staleSource(format),
    ...(registry ? registryProblems(registry, root).ids : []),
    ...(classes && loaded?.readable ? classes.placed([...absences, ...loaded.danglingReferences]) : []),
    ...assumptionsAbout(save),
  ];
}

import { changesBetween } from "../patch/changes";
import type { Problem } from "../problem";
import { Place } from "../readable/place";
import { jsonRules } from "../syntax/json/rules";
import type { Rules } from "../value/rules";
import { textValue, type Value } from "../value/value";
import { differences } from "./difference";
import { type Doubt, Run } from "./newtonsoft/run";
import { type Game, problemsFor, type Reloaded, reload, type Unreadable } from "./reload";
import { Settler } from "./settle/settler";
import { isWrittenAs } from "./settle/versions";

/**
 * The rules to type values under while there is a model, in place of the syntax's own. They leave a number as it was
 * typed, since only its C# type says how it is spelled: a decimal keeps the zeros of `1.500`.
 */
export const MODEL_RULES: Rules = jsonRules({
  numbersAlike: true,
  float: (value) => (/^-?[in]/.test(value.text) ? textValue(String(value.value)) : value),
});

export interface Edited {
  /** The tree to store. If there are refusals, nothing should be stored. */
  readonly root: Value;
  /** What the game makes of `root`, whose text is the one to sign. */
  readonly reloaded: Reloaded | Unreadable;
  /** Values that are stored otherwise than they were typed. */
  readonly notes: readonly Problem[];
  /** What the game could not read, or would drop. */
  readonly refusals: readonly Problem[];
  /** Where the edit meets something that the model does not know, so that the game may reject the checksum. */
  readonly unconfirmed: readonly Problem[];
}

export interface EditOptions {
  /** A later step may need a member that the class lacks, or the absence of one that it has, so both are kept. */
  readonly migration?: boolean;
}

/** Turns the tree after an edit into the one to store. Only what differs from `before` is touched. */
export function edit(game: Game, before: Value, after: Value, { migration = false }: EditOptions = {}): Edited {
  const asTyped = reload(game, after);
  if (!asTyped.readable) {
    // A file with several faults has to be mended one edit at a time.
    const earlier = reload(game, before);
    const isOld = !earlier.readable && !changedPaths(before, after).touches(asTyped.problem.path ?? "");
    const problems = [asTyped.problem];
    return {
      root: after,
      reloaded: asTyped,
      notes: isOld ? problems : [],
      refusals: isOld ? [] : problems,
      unconfirmed: [],
    };
  }
  const settler = new Settler(new Run(game), migration);
  const settled = settler.settle(game.model.root, { before, after, written: asTyped.value, place: Place.ROOT });
  const again = settled === after ? asTyped : reload(game, settled);
  // The game does not always read its own text back the same. Then only the typed text gives it the intended value.
  const isStable = again.readable && isWrittenAs(asTyped.value, again.value);
  const [root, reloaded] = isStable ? [settled, again] : [after, asTyped];

  const asLoaded = (note: Problem): Problem => ({ ...note, message: note.message.replace("is stored as", "loads as") });
  const notes = isStable ? settler.notes : settler.notes.map(asLoaded);

  const changed = changedPaths(before, root);
  const doubts = reloaded.doubts.filter(({ watches }) => watches.some(({ path }) => changed.touches(path)));
  const emptied = reloaded.warnings.filter(
    ({ severity, path = "" }) => severity === "warning" && changed.touches(path),
  );
  return {
    root,
    reloaded,
    notes: [...notes, ...emptied, ...reloaded.danglingReferences],
    refusals: settler.refusals,
    unconfirmed: problemsFor([...doubts, ...undecidedBy(game, root, reloaded)], "warning"),
  };
}

interface ChangedPaths {
  /** Whether a change is at, inside or around the path. */
  touches(path: string): boolean;
}

function changedPaths(before: Value, after: Value): ChangedPaths {
  const [changed, around] = [new Set<string>(), new Set<string>()];
  const ancestorsOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  for (const { kind, place, parent } of changesBetween(before, after)) {
    // In lower case, as the game matches members.
    const path = place.path.toLowerCase();
    // The path of a removed item now leads to its neighbour, which has not changed.
    if (kind !== "removed" || parent?.kind !== "list") changed.add(path);
    for (const ancestor of ancestorsOf(path)) around.add(ancestor);
  }
  return {
    touches(given) {
      const path = given.toLowerCase();
      return around.has(path) || changed.has(path) || ancestorsOf(path).some((ancestor) => changed.has(ancestor));
    },
  };
}

function undecidedBy(game: Game, root: Value, reloaded: Reloaded): Doubt[] {
  return game.model.alternatives.flatMap((model, index) => {
    const other = reload({ ...game, model }, root);
    const place: Place | undefined = other.readable
      ? differences(reloaded.value, other.value).next().value?.place
      : Place.ROOT;
    const setting = JSON.stringify(game.model.file.undecided?.[index]);
    const message = `The outcome depends on whether the serializer has the setting ${setting}. Settle it under "undecided" in the model file.`;
    return place ? [{ place, message, watches: [] }] : [];
  });
}

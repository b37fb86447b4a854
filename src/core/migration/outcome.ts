import type { Problem } from "../problem";
import type { Version } from "../profile/versions";
import { type Effect, pathPattern } from "./effects";
import { inStep, type Migrated } from "./migrate";

/** What became of one save of an archive. `--json` prints it as it is. */
export interface Outcome {
  file: string;
  status: "migrated" | "current" | "failed";
  from?: Version;
  to?: Version;
  output?: string;
  /** If it failed, the first error is the cause. */
  problems: Problem[];
  /** The paths that were dropped, and those whose type changed, with wildcards for indexes. */
  lost: string[];
  retyped: string[];
  /** The last lines of a command that failed. */
  commandOutput?: string[];
  seconds: number;
}

export const causeOf = ({ problems }: Outcome): Problem =>
  problems.find(({ severity }) => severity === "error") as Problem;

/** Says the same thing about many items once. */
export function condensed<Item extends { path?: string; message: string }>(
  items: readonly Item[],
  kindOf: (item: Item) => string = ({ message }) => message,
): Item[] {
  const groups = new Map<string, { first: Item; count: number }>();
  for (const item of items) {
    const label = `${kindOf(item)} ${pathPattern(item.path ?? "")}`;
    const group = groups.get(label) ?? { first: item, count: 0 };
    groups.set(label, group);
    group.count++;
  }
  return Array.from(groups.values(), ({ first, count }) =>
    count === 1 ? first : { ...first, message: `${first.message} (${count - 1} more like this)` },
  );
}

export const condensedEffects = (effects: readonly Effect[]): Effect[] => condensed(effects, ({ kind }) => kind);

/** Losses, then whatever was skipped or adjusted, each with its step. */
export function notesOn({ steps, draft }: Migrated): Problem[] {
  const labelled = (pick: (step: Migrated["steps"][number]) => Problem[]): Problem[] =>
    steps.flatMap((step) => pick(step).map((note) => ({ ...note, message: `${inStep(step)}: ${note.message}` })));
  const asProblem = ({ path, message }: Effect): Problem => ({ severity: "warning", path, message });
  return [
    ...labelled(({ losses }) => condensedEffects(losses).map(asProblem)),
    ...labelled(({ notes }) => condensed(notes)),
    ...condensed(draft.notes ?? []),
  ];
}

export function pathsOf({ steps }: Migrated, wanted: Effect["kind"]): string[] {
  const effects = steps.flatMap(({ losses }) => losses.filter(({ kind }) => kind === wanted));
  return [...new Set(effects.map(({ path }) => pathPattern(path)))];
}

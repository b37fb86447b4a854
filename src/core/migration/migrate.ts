import { applyPatch } from "../patch/apply";
import { parsePath, valueAt } from "../patch/path";
import { type Problem, SaveError, sentence } from "../problem";
import { compareVersions, type Migration, type Version } from "../profile/versions";
import { TYPE_CHANGE } from "../readable/from-json";
import { pointerOf } from "../readable/place";
import type { Save } from "../save/save";
import { versionOf } from "../save/version";
import type { Concern, Draft } from "../save/write";
import { JSON_NUMBER } from "../value/number";
import { isNumber, type Value } from "../value/value";
import { brokenAssertions } from "./assertions";
import { type Effect, effectsBetween, isLoss } from "./effects";
import { commandsOf, type Goal, isLatest, planMigration } from "./plan";
import { kindOf, type Project, runStep, type Stage, type Stepped, signed } from "./steps";

export interface StepReport {
  from: Version;
  to: Version;
  kind: string;
  losses: Effect[];
  /** All that it did, losses first. Only a preview needs this. */
  effects(): Effect[];
  /** What was skipped or adjusted. */
  notes: Problem[];
}

export interface Migrated {
  from: Version;
  to: Version;
  steps: StepReport[];
  /** The result, signed and read back, with whatever in any step needs consent. */
  draft: Draft;
  /** The profile's assertions that the result breaks. */
  broken: Problem[];
}

export const inStep = ({ from, to }: Pick<Migration, "from" | "to">): string => `In step ${from} to ${to}`;

/** Runs the steps that lead to `goal`, and the profile's checks of the result. Nothing is written. */
export async function migrate(source: Save, goal: Goal, project: Project): Promise<Migrated> {
  const { format } = source;
  const plan = planMigration(source, goal);
  const { from, limit } = plan;
  if (!plan.steps.length)
    return { from, to: from, steps: [], draft: { save: source, reopened: source, concerns: [] }, broken: [] };
  project.checkAllowed(commandsOf(plan, format));

  let stage: Stage = { save: source, root: source.root };
  let to = from;
  const steps: StepReport[] = [];
  const concerns: Concern[] = [];
  for (const step of plan.steps) {
    if (compareVersions(step.to, to, format.version?.order) <= 0) continue;
    try {
      if (compareVersions(step.from, to, format.version?.order) !== 0)
        throw new SaveError(
          `an earlier command has brought the save to version ${to}`,
          "Split the step at that version",
        );
      const stepped = await runStep(step, stage, project);
      const reached = "command" in step ? versionWritten(step, stepped, limit) : step.to;
      steps.push({ from: to, to: reached, kind: kindOf(step), ...outcomeOf(stage, stepped) });
      concerns.push(...(stepped.concerns ?? []));
      [stage, to] = [{ save: stepped.save, root: withVersion(stepped, reached) }, reached];
    } catch (error) {
      if (!(error instanceof SaveError)) throw error;
      // The same error goes on, since its class decides the exit code and it may carry a command's output.
      error.message = `${inStep(step)}, ${error.reason}. ${sentence(error.remedy)}`;
      throw error;
    }
  }

  const draft = signed(stage);
  const checks = isLatest(to, format) ? format.afterMigration : undefined;
  const broken = brokenAssertions(checks?.assert ?? [], source.root, draft.reopened.root);
  if (checks?.load && !broken.length) await project.load(checks.load, draft.reopened, checks.timeout);
  return { from, to, steps, draft: { ...draft, concerns: [...concerns, ...draft.concerns] }, broken };
}

/** A game's own code often goes straight to its newest version. Calling that an older one would migrate it twice. */
function versionWritten(step: Migration, { root, save: { format } }: Stage, limit: Version): Version {
  const written = versionOf(root, format) ?? step.to;
  if (compareVersions(written, limit, format.version?.order) > 0)
    throw new SaveError(`the command wrote version ${written}, which is past ${limit}`, 'Correct the step\'s "to"');
  return compareVersions(written, step.to, format.version?.order) > 0 ? written : step.to;
}

/** The version keeps the type that the save has for it. */
export function withVersion({ save, root }: Stage, version: Version): Value {
  const path = parsePath(save.format.version?.at ?? "");
  const [old, text] = [valueAt(root, path), String(version)];
  const asNumber = JSON_NUMBER.test(text) && (old ? isNumber(old) : typeof version === "number");
  const operation = { op: old ? "replace" : "add", path, value: asNumber ? { number: text } : text } as const;
  return applyPatch(root, save.document.scope, [operation], { migration: !old, retype: "misfits" }).root;
}

function outcomeOf(
  before: Stage,
  { root, trees = [{ root, mayLose: true }], notes }: Stepped,
): Pick<StepReport, "losses" | "effects" | "notes"> {
  const { seal, format } = before.save;
  const ignored = [format.version?.at, seal.path && pointerOf(seal.path)];
  const effects = (lossesOnly: boolean): Effect[] =>
    trees.flatMap((tree, index) =>
      tree.mayLose || !lossesOnly
        ? effectsBetween(trees[index - 1]?.root ?? before.root, tree.root, ignored, {
            lossesOnly,
            movedFrom: tree.movedFrom,
          })
        : [],
    );
  return {
    losses: effects(true).filter(isLoss),
    effects: () => effects(false).sort((a, b) => Number(isLoss(b)) - Number(isLoss(a))),
    notes: notes.filter(({ message }) => !message.startsWith(TYPE_CHANGE)),
  };
}

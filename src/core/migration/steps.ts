import { withModules } from "../on-demand";
import { applyPatch, type Patched } from "../patch/apply";
import type { Operation } from "../patch/operation";
import { type Path, valueAt } from "../patch/path";
import type { Problem } from "../problem";
import type { CommandLine, Migration } from "../profile/versions";
import type { Save } from "../save/save";
import { type Concern, type Draft, draftOf } from "../save/write";
import { sameValue } from "../value/equal";
import type { Value } from "../value/value";
import { applyScript } from "./script/run";

/** The files and programs that a profile names, which the core cannot reach by itself. */
export interface Project {
  readScript(file: string): string;
  /** Throws unless the user has agreed to all of them. */
  checkAllowed(commands: CommandLine[]): void;
  /** Runs a command on a temporary copy of `save`, and opens what it wrote. */
  convert(command: CommandLine, save: Save, seconds?: number): Promise<Save>;
  /** Runs a command on a temporary copy of `save`, and throws unless it succeeds. */
  load(command: CommandLine, save: Save, seconds?: number): Promise<void>;
}

/** A save part of the way through a migration: the last bytes that there were, and the tree as it is now. */
export interface Stage {
  save: Save;
  root: Value;
}

interface Interim {
  root: Value;
  mayLose: boolean;
  /** After several operations at once, only values at these paths can have moved. */
  movedFrom?: Path[];
}

export interface Stepped extends Stage {
  /** The tree after each operation. Comparing each with the next tells a move from a loss beside an equal new value. */
  trees?: Interim[];
  notes: Problem[];
  concerns?: Concern[];
}

export const kindOf = (step: Migration): string =>
  "patch" in step ? "patch" : "script" in step ? `script ${step.script}` : `command ${step.command[0]}`;

/** Runs a step of any kind. The version is left to the caller. */
export async function runStep(step: Migration, { save, root }: Stage, project: Project): Promise<Stepped> {
  if ("patch" in step) return runPatch(step.patch, { save, root });
  if ("command" in step) return runCommand(step.command, step.timeout, { save, root }, project);
  const script = { file: step.script, source: project.readScript(step.script) };
  return { save, ...(await withModules(() => applyScript(script, save, root, step.timeout))) };
}

/** Each tree is compared with the next, so a very long patch gets one for every few operations. */
const MAX_TREES = 100;

function runPatch(operations: readonly Operation[], { save, root }: Stage): Stepped {
  const trees: (Patched & Interim)[] = [];
  const size = Math.ceil(operations.length / MAX_TREES);
  for (let first = 0; first < operations.length; first += size) {
    const batch = operations.slice(first, first + size);
    trees.push({
      ...applyPatch(trees.at(-1)?.root ?? root, save.document.scope, batch, { migration: true }),
      // A migration's move fails rather than overwrite anything.
      mayLose: batch.some(({ op }) => !["move", "default", "test"].includes(op)),
      movedFrom: size > 1 ? batch.flatMap((each) => (each.op === "move" ? [each.from] : [])) : undefined,
    });
  }
  return { save, root: trees.at(-1)?.root ?? root, trees, notes: trees.flatMap(({ notes }) => notes) };
}

/** Signs even an unedited save whose checksum is wrong, which then needs consent. */
export const signed = ({ save, root }: Stage): Draft => draftOf(save, root, save.seal.state === "mismatch");

async function runCommand(
  command: CommandLine,
  seconds: number | undefined,
  stage: Stage,
  project: Project,
): Promise<Stepped> {
  const input = signed(stage);
  // The game is about to read and write the save itself, which settles any doubt about how an edit is spelled.
  const concerns = input.concerns.filter(({ kind }) => kind === "seal");
  if (!concerns.length && stage.save.seal.state === "needs-key") {
    const message = "Without the key its checksum cannot be checked, so the command may sign a save that was changed.";
    concerns.push({ kind: "seal", severity: "warning", message });
  }
  const output = await project.convert(command, input.reopened, seconds);
  // An untouched digest means that the command leaves signing to us. Any other wrong one needs consent.
  const [given, returned] = [input.reopened, output].map(({ root, seal }) => seal.path && valueAt(root, seal.path));
  const isUnsigned = output.seal.state === "mismatch" && given && returned && sameValue(given, returned);
  const save = isUnsigned ? draftOf(output, output.root, true).reopened : output;
  return { save, root: save.root, notes: [], concerns };
}

import { typedPart } from "../checksum/respelling";
import { parsePath, valueAt } from "../patch/path";
import { counted, describePosition, describeProblem, type Problem } from "../problem";
import type { Format } from "../profile/format";
import { aType } from "../value/type";
import { isNumber, type Value } from "../value/value";
import { asLoaded, assumptionsAbout, firstRespelling, loadFailures } from "./loading";
import { knowsHashedText } from "./modelled";
import type { Save } from "./save";
import { standingOf } from "./version";

export type GameState = "loads" | "warns" | "refuses" | "unknown";

/** What the game would do with a save. */
export interface Verdict {
  state: GameState;
  cause: string;
}

/** The reasons, apart from the checksum, for which the game turns a save away whole. */
export function refusals(save: Save): Problem[] {
  const { format, document } = save;
  const unreadable = document.problems.filter(({ severity }) => severity === "error");
  if (unreadable.length) return unreadable;
  const problems = unmetExpectations(save);
  const { version, current, age } = standingOf(asLoaded(save), format);
  // A game that need not load a save to verify it may migrate the text before its classes see it.
  if (age !== "older" || hashesOwnText(format)) problems.push(...loadFailures(save));
  if (age === "newer") {
    const message = `Version ${version} is newer than the game's ${current}. Use a newer build, or raise "current" in the profile.`;
    problems.push({ severity: "error", fault: "too-new", message, path: format.version?.at });
  }
  return problems;
}

export function unmetExpectations({ root, format }: Save): Problem[] {
  const problems: Problem[] = [];
  for (const [path, wanted] of Object.entries(format.expect ?? {})) {
    const value = valueAt(root, parsePath(path));
    if (meets(value, wanted)) continue;
    const found = value ? (value.flaw ? "unreadable" : aType(value.type)) : "missing";
    problems.push({
      severity: "error",
      message: `The game needs ${wanted === "Array" ? "an" : "a"} ${wanted.replace("?", "")} here, but it is ${found}. Correct it, or restore a backup.`,
      path,
    });
  }
  return problems;
}

function meets(value: Value | undefined, wanted: NonNullable<Format["expect"]>[string]): boolean {
  if (!value) return wanted.endsWith("?");
  return wanted.startsWith("number") ? isNumber(value) : value.type.base === wanted;
}

/** The game hashes its own serialisation, which depends on types that the file does not show. */
export function hashesOwnText({ checksum }: Format): boolean {
  return typedPart(checksum) !== undefined;
}

/** `valueProblems` is undefined while the values have not been checked. */
export function verdictOn(save: Save, valueProblems: Problem[] | undefined): Verdict {
  const [refusal] = refusals(save);
  if (refusal) return { state: "refuses", cause: describeProblem(refusal) };
  const bySeal = sealVerdict(save);
  if (bySeal) return bySeal;
  if (!valueProblems) return { state: "unknown", cause: "Its values are still being checked." };
  const losses = valueProblems.filter(({ severity }) => severity === "error");
  if (losses.length) {
    return {
      state: "warns",
      cause: `It loads, but ${counted(losses.length, "value is", "values are")} lost or changed, first at ${describePosition(losses[0])}.`,
    };
  }
  return versionVerdict(save);
}

export function refusesMismatch(save: Save): boolean {
  const { onMismatch } = save.format;
  const flag = typeof onMismatch === "object" ? valueAt(asLoaded(save), parsePath(onMismatch.refuseIf)) : undefined;
  return onMismatch === "refuse" || (flag?.kind === "bool" && flag.value);
}

function sealVerdict(save: Save): Verdict | undefined {
  const { seal, format } = save;
  if ((seal.state === "match" && !seal.gameDisagrees) || (seal.state === "absent" && !format.checksum))
    return undefined;
  if (seal.state === "needs-key") return { state: "unknown", cause: "The checksum cannot be checked without the key." };
  if (seal.state === "unknown") return { state: "unknown", cause: "It depends on a checksum that cannot be checked." };
  const fault = seal.state === "absent" ? "a missing checksum" : "a wrong checksum";
  const { onMismatch } = format;
  const why = disagreement(save);
  if (!onMismatch)
    return { state: "unknown", cause: `${why}The profile does not say what the game does about ${fault}.` };
  const refuses = refusesMismatch(save);
  const condition =
    typeof onMismatch === "object" ? `, since ${onMismatch.refuseIf} is ${refuses ? "true" : "not true"}` : "";
  const rule = `The game ${refuses ? "refuses" : "warns of"} ${fault}${condition}.`;
  if (seal.state === "mismatch" && hashesOwnText(format) && !knowsHashedText(format)) {
    const unless =
      "It passes only if loading undoes the change, as it does for spelling or member order, or if the game has another key.";
    return { state: "unknown", cause: `Probably ${refuses ? "refused" : "loaded with a warning"}. ${rule} ${unless}` };
  }
  return { state: refuses ? "refuses" : "warns", cause: why + rule };
}

/** Why the game finds a checksum wrong, if that is not plain from the checksum's own state. Ends in a space. */
function disagreement(save: Save): string {
  const { seal, format } = save;
  const difference = seal.state !== "absent" && knowsHashedText(format) ? firstRespelling(save) : undefined;
  const where = difference && `The text that it hashes first differs from the file at ${describeProblem(difference)} `;
  return `${seal.gameDisagrees ? "The save is correctly signed, but loading changes it. " : ""}${where ?? ""}`;
}

function versionVerdict(save: Save): Verdict {
  const { format, document } = save;
  const { version, current, age } = standingOf(asLoaded(save), format);
  const isOld = age === "older";
  const assumed = assumptionsAbout(save)
    .map(({ path }) => path || "the top level")
    .join(", ");
  const needed = hashesOwnText(format) ? `writes ${assumed} back as stored` : `accepts ${assumed}`;
  const unknowns = [
    assumed && `It loads if the game ${needed}, which the model cannot tell.`,
    !document.syntax.reader && !format.model?.classes && "Which library the game reads it with is not known.",
    document.syntax.fillsClasses &&
      !format.model?.classes &&
      !hashesOwnText(format) &&
      "It loads if each value fits its C# type, which is not known without the game's classes.",
    loadFailures(save).length > 0 && "The game's classes cannot read it, so it loads only if it is migrated first.",
    hashesOwnText(format) &&
      !knowsHashedText(format) &&
      (isOld
        ? `Version ${version} may lack members that loading adds before the game checks the digest.`
        : "It loads if the game wrote it, or after edits that are safe for any C# type. The game hashes its own re-serialised text, which cannot be confirmed without those types."),
    format.version && version === undefined && "Its version cannot be read.",
    version !== undefined &&
      current === undefined &&
      `No profile gives the game's current version, so version ${version} may be too new.`,
  ].filter(Boolean);
  if (unknowns.length) return { state: "unknown", cause: `Nothing is wrong with it. ${unknowns.join(" ")}` };
  if (version === undefined) return { state: "loads", cause: "Every value is readable." };
  const standing = isOld ? `older than the game's ${current}, so the game migrates it` : "the current one";
  return { state: "loads", cause: `Every value is readable, and version ${version} is ${standing}.` };
}

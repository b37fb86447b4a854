import type { ChecksumState } from "../checksum/seal";
import { counted, type Fault, type Problem } from "../problem";
import { checksumKeyName } from "../profile/format";
import { pointerOf } from "../readable/place";
import { asLoaded, firstRespelling, loadingProblems } from "./loading";
import { formatTitle, type Save } from "./save";
import { refusals, type Verdict, verdictOn } from "./verdict";
import { type Standing, standingOf } from "./version";

/** The two questions about a save, each with its cause, and everything found on the way. */
export interface Report extends Standing {
  format?: { id: string; title: string };
  checksum: { state: ChecksumState; cause: string };
  game: Verdict;
  /** A key, or another key, might open or verify the save. */
  keyMayHelp: boolean;
  problems: Problem[];
}

export function checkValues(save: Save): Problem[] {
  return [...save.document.valueProblems(save.format.allowObjects ?? false), ...loadingProblems(save)];
}

/** `valueProblems` comes from `checkValues`; without it the report is what opening alone shows. */
export function reportOn(save: Save, valueProblems?: Problem[]): Report {
  const { seal, format, document } = save;
  const general = new Set([...refusals(save), ...sealProblems(save), ...document.problems, ...budgetProblems(save)]);
  return {
    format: { id: format.id, title: formatTitle(save) },
    checksum: { state: seal.state, cause: seal.cause },
    game: verdictOn(save, valueProblems),
    ...standingOf(asLoaded(save), format),
    keyMayHelp: format.checksum ? !!format.checksum.secret && seal.state !== "match" : seal.state === "unknown",
    problems: [...general, ...(valueProblems ?? [])],
  };
}

function budgetProblems({ bytes, format: { budget } }: Save): Problem[] {
  if (budget === undefined || bytes.length <= budget) return [];
  const message = `The save is ${counted(bytes.length, "byte")}, above its budget of ${counted(budget, "byte")}. See which values take the space, or raise "budget" in the profile.`;
  return [{ severity: "warning", message }];
}

function sealProblems(save: Save): Problem[] {
  const { seal, format } = save;
  const difference = seal.gameDisagrees && firstRespelling(save);
  if (difference) {
    const message = `${difference.message} It then finds the checksum wrong. Sign or migrate the save to mend that.`;
    return [{ ...difference, severity: "warning", message }];
  }
  const path = seal.path && pointerOf(seal.path);
  const problem = (severity: Problem["severity"], remedy: string, fault?: Fault): Problem[] => [
    { severity, message: `${seal.cause} ${remedy}`, path, ...(fault && { fault }) },
  ];
  switch (seal.state) {
    case "mismatch":
      return problem("error", "Sign it again if the change was meant; otherwise restore a backup.", "changed");
    case "needs-key":
      return problem("warning", `Enter it in the editor, or set ${checksumKeyName(format)}.`, "key");
    case "unknown":
      return problem(
        "warning",
        format.checksum
          ? "Check the recipe in the profile."
          : 'Give the game\'s key or salt, or the recipe in the profile, or "checksum": null if there is none.',
      );
    default:
      return seal.state === "absent" && format.checksum
        ? problem("warning", "Sign the save to add one.", "unsigned")
        : [];
  }
}

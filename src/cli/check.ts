import { attempt, describeProblem, SaveError } from "../core/problem";
import { examine, unreadable } from "../core/save/open";
import { checkValues, type Report, reportOn } from "../core/save/report";
import { CHECKSUM_WORDS, GAME_WORDS } from "../core/save/words";
import { collectSaves, mayBeSave } from "../disk/collect";
import { optionsFor } from "../disk/profiles";
import { type CommonOptions, EXIT, openOptions, profileFor } from "./context";
import { printJsonLine, printLine } from "./terminal";

export async function check(paths: string[], options: CommonOptions & { json?: boolean }): Promise<number> {
  const profile = await profileFor(options);
  let exitCode: number = EXIT.fine;
  for (const path of paths) {
    for (const { file, within, read } of collectSaves(path, (file) => mayBeSave(file, profile))) {
      const bytes = attempt(read);
      const { save, report: opened } =
        bytes instanceof SaveError
          ? unreadable(bytes)
          : await examine(bytes, within ? optionsFor(file, profile) : openOptions(file, profile, options));
      const report = save ? reportOn(save, checkValues(save)) : opened;
      (options.json ? printForPrograms : printForPeople)(file, report);
      if (hasProblem(report)) exitCode = EXIT.problem;
    }
  }
  return exitCode;
}

function hasProblem({ checksum, game, problems }: Report): boolean {
  return (
    checksum.state === "needs-key" || game.state === "refuses" || problems.some(({ severity }) => severity === "error")
  );
}

function printForPrograms(file: string, { format, checksum, game, version, problems }: Report): void {
  printJsonLine({
    file,
    format: format?.id ?? null,
    checksum: checksum.state,
    game: game.state,
    version: version ?? null,
    problems,
    causes: { checksum: checksum.cause, game: game.cause },
  });
}

function printForPeople(file: string, { format, checksum, game, version, problems }: Report): void {
  printLine(`${file}: ${format?.title ?? "unknown format"}${version === undefined ? "" : `, version ${version}`}`);
  printLine(`  ${CHECKSUM_WORDS[checksum.state]}. ${checksum.cause}`);
  printLine(`  ${GAME_WORDS[game.state]}. ${game.cause}`);
  for (const problem of problems) printLine(`  ${problem.severity}: ${describeProblem(problem)}`);
}

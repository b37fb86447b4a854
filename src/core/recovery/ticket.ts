import { basename } from "node:path";
import { formatBytes } from "../insight/sizes";
import { describeProblem } from "../problem";
import { fenced, printable } from "../readable/format";
import { CHECKSUM_WORDS, GAME_WORDS } from "../save/words";
import type { Copy } from "./copy";
import type { Slot } from "./slot";

const MAX_PROBLEMS = 10;
/** A player's home folder, in a zip's names or a save's own text, with slashes that JSON may have doubled. */
const HOME = /(\b[a-z]:)?[\\/]*\b(Users|home|Documents and Settings)[\\/]+[^\\/"]+(?=[\\/"]|$)/gi;

/** A change or a problem starts with a path into the save, in which `home` is only a key. One of its keys may name a folder. */
function withoutHomes(line: string, own: string): string {
  const [, start = "", path = "", rest] = /^(?:( {4}| {2}(?:error|warning|info): )(\/.*?)(?=: ))?(.*)$/s.exec(
    line,
  ) as string[];
  const clean = (text: string): string => (own.length > 1 ? text.replaceAll(own, "~") : text).replace(HOME, "~");
  const cleanKey = (key: string): string => clean(key.replaceAll("~1", "/")).replaceAll("/", "~1");
  return start + path.split("/").map(cleanKey).join("/") + clean(rest);
}

/** What is known about one file, a line for each thing. */
function linesAbout({ report, summary, differences }: Copy): string[] {
  const { checksum, game, problems } = report;
  const more = problems.length - MAX_PROBLEMS;
  return [
    summary,
    `${CHECKSUM_WORDS[checksum.state]}. ${checksum.cause}`,
    `${GAME_WORDS[game.state]}. ${game.cause}`,
    ...problems.slice(0, MAX_PROBLEMS).map((problem) => `${problem.severity}: ${describeProblem(problem)}`),
    more > 0 ? `${more} more problems are not listed.` : "",
    ...(differences
      ? [`Changes since ${basename(differences.from)}:`, ...differences.lines.map((line) => `  ${line}`)]
      : []),
  ].filter(Boolean);
}

export function headlineOf({ file, state, report: { format, version }, size }: Copy): string {
  const about = [format?.title, version !== undefined && `version ${version}`, formatBytes(size)].filter(Boolean);
  return `${basename(file)}: ${state} (${about.join(", ")})`;
}

/** Markdown for a ticket. Everything that comes from a save is inside a code block, so none of it is markup. */
export function ticketFor(slots: { slot: Slot; name: string }[], secrets: string[], home: string): string {
  const clean = (line: string): string =>
    printable(
      withoutHomes(
        secrets.reduce((rest, secret) => (secret.length > 1 ? rest.replaceAll(secret, "…") : rest), line),
        home,
      ),
    );
  const isWell = ({ findings, copies }: Slot): boolean =>
    !findings.length && copies.every(({ health }) => health === "intact");
  const sections = slots.flatMap(({ slot, name }, index) => {
    const title = `### Slot ${index + 1} of ${slots.length}: ${isWell(slot) ? "nothing is wrong" : "needs attention"}`;
    const lines = [
      name,
      ...(slot.findings.length ? slot.findings : [`The game reads ${basename(slot.main)}.`]),
      ...slot.copies.flatMap((copy) => [
        "",
        headlineOf(copy),
        ...(copy.health === "intact" && copy.file !== slot.loads ? [copy.summary] : linesAbout(copy))
          .filter(Boolean)
          .map((line) => `  ${line}`),
      ]),
    ];
    return [title, "", fenced(lines.map(clean))];
  });
  return ["## Save report", "", ...sections].join("\n");
}

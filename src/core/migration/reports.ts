import { counted, describeProblem } from "../problem";
import { printable } from "../readable/format";
import { type Effect, pathPattern } from "./effects";
import type { Migrated } from "./migrate";
import { causeOf, condensed, condensedEffects, type Outcome } from "./outcome";

const MAX_EXAMPLES = 10;
const MAX_EFFECTS = 500;

function grouped<Item>(items: readonly Item[], labelsOf: (item: Item) => string[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const label of labelsOf(item)) if (!groups.get(label)?.push(item)) groups.set(label, [item]);
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

const capped = (lines: string[], limit: number, indent: string): string[] =>
  lines.length > limit ? [...lines.slice(0, limit), `${indent}… and ${lines.length - limit} more`] : lines;

/** Equal for failures that differ only in their values, positions and file names. */
function kindOfFailure(outcome: Outcome): string {
  const { message, path = "" } = causeOf(outcome);
  const [step] = /^In step \S+ to \S+/.exec(message) ?? [""];
  const rest = message.slice(step.length).replace(/"(\\.|[^"\\])*"?|\S*[\\/]\S*|(?<!line )\b\d[\d.,]*/g, "");
  return step + rest + pathPattern(path);
}

function totalsOf(outcomes: readonly Outcome[]): string {
  const count = (wanted: Outcome["status"]): number => outcomes.filter(({ status }) => status === wanted).length;
  return `${counted(outcomes.length, "save")}: ${count("migrated")} migrated, ${count("current")} already current, ${count("failed")} failed.`;
}

/** Failures by cause, the commonest first, then lost paths and changed types. */
export function archiveReport(outcomes: readonly Outcome[]): string[] {
  const failed = outcomes.filter(({ status }) => status === "failed");
  const failures = grouped(failed, (outcome) => [kindOfFailure(outcome)]).flatMap(([, group]) => [
    `  ${counted(group.length, "save")}${group.length > 1 ? ", such as" : ""}: ${describeProblem(causeOf(group[0]))}`,
    ...(group[0].commandOutput ?? []).map((line) => `    | ${line}`),
    ...capped(
      group.map(({ file }) => `    ${file}`),
      MAX_EXAMPLES,
      "    ",
    ),
  ]);
  const paths = (key: "lost" | "retyped"): string[] =>
    capped(
      grouped(outcomes, (outcome) => outcome[key]).map(
        ([path, group]) =>
          `  ${path} in ${counted(group.length, "save")}${group.length > 1 ? ", such as" : ":"} ${group[0].file}`,
      ),
      MAX_EFFECTS,
      "  ",
    );
  const section = (title: string, lines: string[]): string[] => (lines.length ? ["", title, ...lines] : []);
  return [
    totalsOf(outcomes),
    ...section("Failures", failures),
    ...section("Lost paths", paths("lost")),
    ...section("Changed types", paths("retyped")),
  ].map(printable);
}

const MARKS: Record<Effect["kind"], string> = { dropped: "-", retyped: "!", added: "+", moved: " ", changed: " " };

/** What each step changes, under everything that is dropped or changes its type. Lines are marked as in a diff. */
export function previewOf({ steps, draft, broken }: Migrated): string[] {
  const lines = (effects: Effect[]): string[] =>
    capped(
      condensedEffects(effects).map(({ kind, path, message }) => `${MARKS[kind]} ${path}: ${message}`),
      MAX_EFFECTS,
      "  ",
    );
  const losses = steps.flatMap((step) => step.losses);
  const adjustments = condensed(draft.notes ?? []).map((note) => `  ${describeProblem(note)}`);
  const doubts = [...broken, ...draft.concerns].map((problem) => `! ${describeProblem(problem)}`);
  return [
    ...(losses.length
      ? ["Dropped paths and changed types", ...lines(losses)]
      : ["Nothing is dropped, and no type changes."]),
    ...(doubts.length ? ["", "In doubt", ...doubts] : []),
    ...steps
      .map((step) => ({ ...step, effects: step.effects() }))
      .flatMap(({ from, to, kind, effects, notes }) => [
        "",
        `Step ${from} to ${to}, by ${kind}`,
        ...(effects.length ? lines(effects) : ["  Only the version changes."]),
        ...condensed(notes).map((note) => `  ${describeProblem(note)}`),
      ]),
    ...(adjustments.length ? ["", "On writing", ...adjustments] : []),
  ].map(printable);
}

/** All that is known about one save, for its test. */
export function detailsOf({ problems, commandOutput = [] }: Outcome): string[] {
  return [...problems.map((problem) => describeProblem(problem)), ...commandOutput.map((line) => `| ${line}`)].map(
    printable,
  );
}

const escaped = (text: string): string =>
  printable(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitReport(outcomes: readonly Outcome[]): string {
  const cases = outcomes.map((outcome) => {
    const details = detailsOf(outcome).map(escaped).join("\n");
    const body =
      outcome.status === "failed"
        ? `<failure message="${escaped(describeProblem(causeOf(outcome)))}">${details}</failure>`
        : details && `<system-out>${details}</system-out>`;
    return `    <testcase classname="migration" name="${escaped(outcome.file)}" time="${outcome.seconds}">${body}</testcase>`;
  });
  const totals = `tests="${outcomes.length}" failures="${outcomes.filter(({ status }) => status === "failed").length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="savewright migrate" ${totals} errors="0">`,
    ...cases,
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}

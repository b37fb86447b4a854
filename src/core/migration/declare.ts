import type { JSONPath } from "jsonc-parser";
import { membersOf, type Operation } from "../patch/operation";
import { SaveError } from "../problem";
import { appendTo, withSetting } from "../profile/extend";
import type { ProfileEntry } from "../profile/format";
import { compareVersions, stepFrom } from "../profile/versions";
import { inlineJson, printable } from "../readable/format";
import type { DraftedStep } from "./draft";

const PLACEHOLDER = "\0step";
const EXAMPLES = [
  '// { "op": "move", "from": "/old/name", "path": "/new/name" },',
  '// { "op": "default", "path": "/new/value", "value": 0 }',
];

const operationText = (operation: Operation): string =>
  `{ ${inlineJson({ members: membersOf(operation) }).slice(1, -1)} }`;

/** A step as a profile spells it. */
export function stepLines({ from, to, patch, findings }: DraftedStep): string[] {
  const operations = patch.map((operation, index) => operationText(operation) + (index < patch.length - 1 ? "," : ""));
  return [
    "{",
    `  "from": ${JSON.stringify(from)},`,
    `  "to": ${JSON.stringify(to)},`,
    '  "patch": [',
    ...(findings.length ? operations : EXAMPLES).map((line) => `    ${line}`),
    "  ]",
    "}",
  ];
}

/**
 * A profile's text with `step` in the entry at `index`, and the offset at which the step starts. Comments stay.
 * `entry` is what that entry says now.
 */
export function withStep(
  text: string,
  index: number,
  entry: ProfileEntry,
  step: DraftedStep,
): { text: string; offset: number } {
  if (stepFrom(entry, step.from))
    throw new SaveError(
      `the profile has a step from version ${step.from} already`,
      "Remove it to have it drafted anew",
    );
  const path = (...keys: string[]): JSONPath => ["saves", index, ...keys];
  const { version, migrations } = entry;
  let result = version ? text : appendTo(text, path(), { at: step.at, current: step.to }, "version");
  if (version && version.at === undefined) result = appendTo(result, path("version"), step.at, "at");
  if (version?.current !== undefined && compareVersions(version.current, step.to, version.order) < 0)
    result = withSetting(result, path("version"), "current", step.to);
  if (!migrations) result = appendTo(result, path(), [], "migrations");
  result = appendTo(result, path("migrations"), PLACEHOLDER);

  const placeholder = JSON.stringify(PLACEHOLDER);
  const offset = result.indexOf(placeholder);
  const lineStart = /\r?\n[ \t]*$/.exec(result.slice(0, offset))?.[0] ?? "\n";
  const lines = [...step.findings.map((finding) => `// ${printable(finding)}`), ...stepLines(step)];
  return { text: result.slice(0, offset) + lines.join(lineStart) + result.slice(offset + placeholder.length), offset };
}

import type { JSONPath } from "jsonc-parser";
import { wildcardsIn } from "../patch/operation";
import { parsePath } from "../patch/path";
import { typeNamed } from "../value/type";
import { compareVersions, isOrdered, latestVersion, stepFrom, type Version, type Versioning } from "./versions";

/** Something wrong at `path` within a profile's entry. */
type EntryFault = [path: JSONPath, reason: string, remedy: string];

/** What the schema cannot say about versions, steps and assertions. */
export function versionFaults(entry: Versioning): EntryFault[] {
  const unplaced = [...unplacedVersions(entry)];
  return [...(unplaced.length ? unplaced : chainFaults(entry)), ...stepFaults(entry), ...assertionFaults(entry)];
}

function* unplacedVersions({ version = {}, migrations = [] }: Versioning): Generator<EntryFault> {
  const { order } = version;
  const named: [JSONPath, Version | undefined][] = [
    [["version", "default"], version.default],
    [["version", "current"], version.current],
    ...migrations.flatMap((step, index) =>
      (["from", "to"] as const).map((end): [JSONPath, Version] => [["migrations", index, end], step[end]]),
    ),
  ];
  for (const [path, name] of named) {
    if (name === undefined || isOrdered(name, order)) continue;
    yield order
      ? [path, `version ${name} is not in "order"`, "Add it there, or correct it"]
      : [path, `version ${name} is neither a number nor dotted`, 'List all versions, oldest first, in "order"'];
  }
  for (const [index, name] of (order ?? []).entries()) {
    if (order?.map(String).indexOf(String(name)) !== index)
      yield [["version", "order", index], `version ${name} is listed twice`, "Keep one"];
  }
}

function* chainFaults(entry: Versioning): Generator<EntryFault> {
  const last = latestVersion(entry) as Version;
  const compare = (a: Version, b: Version): number => compareVersions(a, b, entry.version?.order);
  for (const [index, step] of (entry.migrations ?? []).entries()) {
    const { from, to } = step;
    const at = (key: string): JSONPath => ["migrations", index, key];
    if (compare(to, from) <= 0) {
      yield [at("to"), `the step from ${from} to ${to} does not go forward`, 'Make "to" later than "from"'];
    } else if (stepFrom(entry, from) !== step) {
      yield [at("from"), `two steps start from version ${from}`, "Keep one"];
    } else if (compare(from, last) < 0 && compare(to, last) > 0) {
      yield [at("to"), `the step goes past the current version, ${last}`, 'Lower "to", or raise "current"'];
    } else if (compare(to, last) < 0 && !stepFrom(entry, to)) {
      const remedy = `Add one with "from": ${JSON.stringify(to)}; its patch may be empty`;
      yield [at("to"), `no step leads on from version ${to}`, remedy];
    }
  }
}

function* stepFaults({ migrations = [], afterMigration }: Versioning): Generator<EntryFault> {
  for (const [index, step] of migrations.entries()) {
    if (["patch", "script", "command"].filter((kind) => kind in step).length !== 1) {
      yield [["migrations", index], 'a step has exactly one of "patch", "script" and "command"', "Give it one"];
    } else if ("command" in step) yield* withoutInput(step.command, ["migrations", index, "command"]);
  }
  if (afterMigration?.load) yield* withoutInput(afterMigration.load, ["afterMigration", "load"]);
}

function* withoutInput(command: readonly string[], path: JSONPath): Generator<EntryFault> {
  if (!command.slice(1).some((argument) => argument.includes("{in}")))
    yield [path, "the command is not given the save", 'Make each argument an item of the list, with "{in}" as one'];
}

function* assertionFaults({ afterMigration }: Versioning): Generator<EntryFault> {
  for (const [index, { path, type, equalsOld }] of (afterMigration?.assert ?? []).entries()) {
    const at = (key: string): JSONPath => ["afterMigration", "assert", index, key];
    if (type !== undefined && type !== "number" && !typeNamed(type))
      yield [at("type"), `there is no type called ${type}`, "Use one such as int, float, number, String or Array"];
    if (equalsOld !== undefined && wildcardsIn(parsePath(equalsOld)) !== wildcardsIn(parsePath(path)))
      yield [at("equalsOld"), "the two paths have unequal numbers of *", "They pair in order, so match them"];
  }
}

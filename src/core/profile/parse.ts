import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, parseTree } from "jsonc-parser";
import type * as z from "zod";
import { parsePatch } from "../patch/operation";
import { about, attempt, SaveError, UsageError } from "../problem";
import { parseJson, typedText } from "../readable/parse";
import type { Profile, ProfileEntry } from "./format";
import { profileSchema } from "./schema";
import { versionFaults } from "./version-faults";
import type { Migration } from "./versions";

/** Reads a savewright.json. Every complaint names its line. */
export function parseProfile(bytes: Uint8Array, file: string): Profile {
  return about(file, () => {
    const reader = new ProfileReader(typedText(bytes));
    const saves = reader.read();
    if (reader.errors.length) throw reader.errors[0];
    return { file, saves };
  });
}

/** What a profile says, even while its steps do not join up yet. */
export function parseUnfinishedProfile(text: string, file: string): Profile {
  const reader = attempt(() => new ProfileReader(text));
  const saves = reader instanceof SaveError ? [] : reader.read();
  return saves.length ? { file, saves } : parseProfile(Buffer.from(text), file);
}

/** Everything that is wrong with a profile's text. `exists` is asked about each file that it names. */
export function profileErrors(text: string, exists: (file: string) => boolean): SaveError[] {
  const reader = attempt(() => new ProfileReader(text));
  if (reader instanceof SaveError) return [reader];
  for (const [index, { checksum, model, registry, migrations = [], archive = [] }] of reader.read().entries()) {
    const check = (file: string | undefined, ...path: JSONPath): void => {
      if (file !== undefined && !exists(file))
        reader.complain(["saves", index, ...path], `there is no ${file}`, "A path starts at the profile's folder");
    };
    check(checksum?.script, "checksum", "script");
    check(registry?.initial, "registry", "initial");
    check(model?.file, "model", "file");
    for (const [order, step] of migrations.entries())
      if ("script" in step) check(step.script, "migrations", order, "script");
    for (const [order, path] of archive.entries()) check(path, "archive", order);
  }
  return reader.errors;
}

class ProfileReader {
  readonly errors: UsageError[] = [];
  private readonly tree: Node;

  constructor(private readonly text: string) {
    parseJson(text);
    this.tree = parseTree(text, [], { allowTrailingComma: true }) as Node;
  }

  read(): ProfileEntry[] {
    const result = profileSchema.safeParse(getNodeValue(this.tree));
    for (const issue of result.error?.issues ?? []) this.explain(issue);
    return (result.data?.saves ?? []).map(({ migrations, ...rest }, index) => {
      const steps = migrations?.map((step, order) =>
        this.step(step as Migration, ["saves", index, "migrations", order]),
      );
      const entry = steps ? { ...rest, migrations: steps } : rest;
      for (const [path, reason, remedy] of versionFaults(entry))
        this.complain(["saves", index, ...path], reason, remedy);
      return entry;
    });
  }

  complain(path: JSONPath, reason: string, remedy: string): void {
    const before = this.text.slice(0, findNodeAtLocation(this.tree, path)?.offset ?? 0).split("\n");
    const position = { line: before.length, column: before[before.length - 1].length + 1 };
    this.errors.push(new UsageError(reason, remedy, position));
  }

  /** A patch is read from its own text again, since JavaScript's values lose `1.0` and large ints. */
  private step(step: Migration, path: JSONPath): Migration {
    const node = findNodeAtLocation(this.tree, [...path, "patch"]);
    if (!node) return step;
    const patch = attempt(() => parsePatch(parseJson(this.text.slice(node.offset, node.offset + node.length))));
    if (!(patch instanceof SaveError)) return { ...step, patch };
    this.complain([...path, "patch"], patch.reason, patch.remedy);
    return step;
  }

  private explain(issue: z.core.$ZodIssue): void {
    const path = issue.path as JSONPath;
    const name = path.findLast((segment) => typeof segment === "string") ?? "the profile";
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys)
        this.complain([...path, key], `a profile has no key "${key}" here`, "Check its spelling, or remove it");
    } else if (findNodeAtLocation(this.tree, path)) this.complain(path, `"${name}" is not right`, issue.message);
    else this.complain(path.slice(0, -1), `"${name}" is missing`, "Add it");
  }
}

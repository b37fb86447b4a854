import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, parseTree } from "jsonc-parser";
import type * as z from "zod";
import { parsePatch } from "../patch/operation";
import { attempt, SaveError, UsageError } from "../problem";
import { parseJson, typedText } from "../readable/parse";
import type { Profile, ProfileEntry } from "./format";
import { profileSchema } from "./schema";
import type { Migration } from "./versions";

/** Reads a savewright.json. Every complaint names its line. */
export function parseProfile(bytes: Uint8Array, file: string): Profile {
  try {
    return { file, saves: new ProfileReader(typedText(bytes)).read() };
  } catch (error) {
    throw error instanceof SaveError ? error.inFile(file) : error;
  }
}

class ProfileReader {
  private readonly tree: Node;

  constructor(private readonly text: string) {
    parseJson(text);
    this.tree = parseTree(text, [], { allowTrailingComma: true }) as Node;
  }

  read(): ProfileEntry[] {
    const result = profileSchema.safeParse(getNodeValue(this.tree));
    if (!result.success) throw this.explain(result.error.issues[0]);
    return result.data.saves.map(({ migrations, ...entry }, index) => {
      if (!migrations) return entry;
      const steps = migrations.map((step, order) => this.step(step, ["saves", index, "migrations", order]));
      this.checkChain(steps, entry.version?.current, ["saves", index, "migrations"]);
      return { ...entry, migrations: steps };
    });
  }

  /** The patch is read from its own text again, since JavaScript's values lose `1.0` and large ints. */
  private step({ from, to }: Omit<Migration, "patch">, path: JSONPath): Migration {
    const { offset, length } = findNodeAtLocation(this.tree, [...path, "patch"]) as Node;
    const patch = attempt(() => parsePatch(parseJson(this.text.slice(offset, offset + length))));
    if (patch instanceof SaveError) throw this.error([...path, "patch"], patch.reason, patch.remedy);
    return { from, to, patch };
  }

  private checkChain(steps: Migration[], current: number | undefined, path: JSONPath): void {
    const last = current ?? Math.max(...steps.map(({ to }) => to));
    for (const [order, { from, to }] of steps.entries()) {
      const refuse = (reason: string, remedy: string): never => {
        throw this.error([...path, order], reason, remedy);
      };
      if (to <= from) refuse(`the step from ${from} to ${to} does not go forward`, 'Make "to" greater than "from"');
      if (steps.findIndex((step) => step.from === from) !== order)
        refuse(`two steps start from version ${from}`, "Keep one");
      if (to < last && !steps.some((step) => step.from === to)) {
        refuse(`no step leads on from version ${to}`, `Add one with "from": ${to}; its patch may be empty`);
      }
    }
  }

  private explain(issue: z.core.$ZodIssue): UsageError {
    const path = issue.path as JSONPath;
    if (issue.code === "unrecognized_keys") {
      return this.error(
        [...path, issue.keys[0]],
        `a profile has no key "${issue.keys[0]}" here`,
        "Check its spelling, or remove it",
      );
    }
    const name = path.findLast((segment) => typeof segment === "string") ?? "the profile";
    if (!findNodeAtLocation(this.tree, path)) return this.error(path.slice(0, -1), `"${name}" is missing`, "Add it");
    return this.error(path, `"${name}" is not right`, issue.message);
  }

  private error(path: JSONPath, reason: string, remedy: string): UsageError {
    const before = this.text.slice(0, findNodeAtLocation(this.tree, path)?.offset ?? 0).split("\n");
    return new UsageError(reason, remedy, { line: before.length, column: before[before.length - 1].length + 1 });
  }
}

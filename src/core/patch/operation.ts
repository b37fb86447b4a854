import { UsageError } from "../problem";
import { inlineJson } from "../readable/format";
import { isJsonArray, isJsonObject, type Json, listOf, type Member, memberOf } from "../readable/json";
import { pointerOf, WILDCARD } from "../readable/place";
import { nearest } from "../suggest";
import { type Path, parsePath, startsWith } from "./path";

/** RFC 6902, plus `default` and `convert`. `before` names the key that a new one goes in front of. */
export type Operation =
  | { op: "add" | "default"; path: Path; value: Json; before?: string }
  | { op: "replace" | "test"; path: Path; value: Json }
  | { op: "remove"; path: Path }
  | { op: "move" | "copy"; path: Path; from: Path; before?: string }
  | { op: "convert"; path: Path; to: string };

export const OPERATION_NAMES = ["add", "remove", "replace", "move", "copy", "test", "default", "convert"] as const;

export const wildcardsIn = (path: Path): number => path.filter((segment) => segment === WILDCARD).length;

export function parsePatch(json: Json): Operation[] {
  if (!isJsonArray(json)) {
    throw new UsageError(
      "a patch is a list of operations",
      'Write it as [{"op": "replace", "path": "/a", "value": 1}]',
    );
  }
  return listOf(json.items).map((item, index) => parseOperation(item, `operation ${index + 1}`));
}

function parseOperation(json: Json, label: string): Operation {
  if (!isJsonObject(json)) throw new UsageError(`${label} is not an object`, 'Give it an "op" and a "path"');
  const text = (name: string): string => {
    const member = memberOf(json, name);
    if (typeof member !== "string") throw new UsageError(`${label} has no "${name}"`, `Add "${name}" as a string`);
    return member;
  };
  const value = (): Json => {
    const member = memberOf(json, "value");
    if (member === undefined) throw new UsageError(`${label} has no "value"`, "Add one");
    return member;
  };
  const [op, path] = [text("op"), parsePath(text("path"))];
  const before = memberOf(json, "before") === undefined ? undefined : text("before");
  switch (op) {
    case "add":
    case "default":
      return { op, path, value: value(), before };
    case "replace":
    case "test":
      return { op, path, value: value() };
    case "remove":
      return { op, path };
    case "convert":
      return { op, path, to: text("to") };
    case "move":
    case "copy": {
      const from = parsePath(text("from"));
      if (wildcardsIn(from) !== wildcardsIn(path)) {
        throw new UsageError(
          `${label} has unequal numbers of * in "from" and "path"`,
          "They pair in order, so match them",
        );
      }
      if (op === "move" && path.length > from.length && startsWith(path, from)) {
        throw new UsageError(`${label} moves a value into itself`, "Move it to another name first");
      }
      return { op, path, from, before };
    }
    default:
      throw new UsageError(
        `${label} has the unknown op "${op}"`,
        `Use ${nearest(op, OPERATION_NAMES) ?? OPERATION_NAMES.join(", ")}`,
      );
  }
}

/** An operation as a patch file spells it. */
export function membersOf(operation: Operation): Member[] {
  const members: [string, Json | undefined][] = [
    ["op", operation.op],
    ["from", "from" in operation ? pointerOf(operation.from) : undefined],
    ["path", pointerOf(operation.path)],
    ["value", "value" in operation ? operation.value : undefined],
    ["to", "to" in operation ? operation.to : undefined],
    ["before", "before" in operation ? operation.before : undefined],
  ];
  return members.filter((member): member is [string, Json] => member[1] !== undefined);
}

/** The text of a patch file, an operation to a line. */
export function formatPatch(operations: readonly Operation[]): string {
  const lines = operations.map((operation) => `  ${inlineJson({ members: membersOf(operation) })}`);
  return lines.length ? `[\n${lines.join(",\n")}\n]\n` : "[]\n";
}

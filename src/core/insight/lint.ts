import { type Node, parseTree } from "jsonc-parser";
import { type Path, parsePath, startsWith } from "../patch/path";
import { attempt, type Problem, SaveError, type Severity } from "../problem";
import { segmentFor } from "../readable/place";
import { isTagName } from "../readable/tags";
import { applyText } from "../save/edit";
import type { Scope } from "../value/rules";
import { typeNamed } from "../value/type";
import type { Value } from "../value/value";

/** A problem with readable JSON, at a stretch of its text. */
export interface Mark {
  severity: Severity;
  message: string;
  start: number;
  end: number;
}

const MAX_MARKS = 200;

/** Everything that saving `text` would be refused for, or would tell the user. `review` judges the resulting tree. */
export function lintText(
  root: Value,
  scope: Scope,
  path: Path,
  text: string,
  review?: (after: Value) => Problem[],
): Mark[] {
  const result = attempt(() => applyText(root, scope, path, text, true));
  const typed = result instanceof SaveError ? [result.problem] : result.notes;
  const isWhole = !(result instanceof SaveError) && typed.every(({ severity }) => severity !== "error");
  const problems = [...typed, ...((isWhole && review?.(result.root)) || [])]
    .sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))
    .slice(0, MAX_MARKS);
  const tree = problems.some((problem) => problem.path !== undefined) ? parseTree(text) : undefined;
  return problems.map((problem) => ({
    severity: problem.severity,
    message: problem.message,
    ...stretchOf(problem, tree, path, text),
  }));
}

function stretchOf(
  { path, line = 1, column = 1 }: Problem,
  tree: Node | undefined,
  base: Path,
  text: string,
): { start: number; end: number } {
  if (path === undefined || !tree) {
    const start = text.split("\n", line - 1).reduce((sum, passed) => sum + passed.length + 1, column - 1);
    return { start, end: start + 1 };
  }
  const segments = parsePath(path);
  const node = startsWith(segments, base) ? segments.slice(base.length).reduce(childNode, tree) : tree;
  // A whole container underlined would bury what is inside it.
  const shown = text.slice(node.offset, node.offset + node.length).includes("\n")
    ? node.parent?.type === "property"
      ? node.parent.children?.[0]
      : undefined
    : node;
  return { start: (shown ?? node).offset, end: shown ? shown.offset + shown.length : node.offset + 1 };
}

/** The child that a path segment names, looking through a tag; the node itself if there is none. */
function childNode(node: Node, segment: string): Node {
  const [name, content] = (node.type === "object" && node.children?.length === 1 && node.children[0].children) || [];
  const tag = content && isTagName(name.value) ? (name.value as string).slice(1) : undefined;
  const inner = tag ? content : node;
  if (inner.type === "object")
    return (
      inner.children?.findLast(({ children }) => segmentFor(children?.[0].value) === segment)?.children?.[1] ?? node
    );
  const field = (tag ? typeNamed(tag)?.fields?.indexOf(segment) : undefined) ?? -1;
  return inner.children?.[field < 0 ? Number(segment) : field] ?? node;
}

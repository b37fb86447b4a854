import { unwrapMarkedText } from "../layers/byte-order-mark";
import type { Unwrapped } from "../layers/layer";
import { type Path, parsePath, replacedAt, valueAt } from "../patch/path";
import { attempt, describePosition, type Problem, SaveError } from "../problem";
import { pointerOf } from "../readable/place";
import { SYNTAXES, type SyntaxName } from "../syntax";
import type { Parsed, Syntax } from "../syntax/syntax";
import { sameSource } from "../value/equal";
import type { Scope } from "../value/rules";
import { aType, STRING } from "../value/type";
import type { Origin, TextValue, Value } from "../value/value";
import { diagnose } from "./diagnose";
import { valueProblems } from "./value-problems";

/** How a file, or a string inside one, is put together. */
export interface Structure {
  syntax: SyntaxName;
  embedded?: readonly (Structure & { at: string })[];
}

/** A string whose content is at hand as bytes, and is decoded only if someone reads it. */
export class HeldText implements TextValue {
  readonly kind = "text";
  readonly type = STRING;

  constructor(
    readonly content: Buffer,
    readonly origin?: Origin,
  ) {}

  get text(): string {
    return this.content.toString();
  }
}

interface Embedded {
  path: Path;
  holder: HeldText;
  /** Left out if the string could not be read as a document; it then stays a string. */
  document?: Document;
}

/** Bytes opened through their layers and syntax, with the documents that their strings hold shown in place. */
export class Document {
  readonly root: Value;
  readonly scope: Scope;
  readonly syntax: Syntax;
  readonly parsed: Parsed;
  /** Outermost first. */
  readonly wrappers: Unwrapped[] = [];
  /** What is wrong with the bytes as a whole. An error means that the game cannot read them. */
  readonly problems: Problem[] = [];
  private readonly embedded: Embedded[] = [];

  constructor(
    readonly bytes: Buffer,
    structure: Structure,
  ) {
    this.syntax = SYNTAXES[structure.syntax];
    const content = this.unmark(bytes);
    const parsed = attempt(() => this.syntax.parse(content));
    if (parsed instanceof SaveError) throw diagnose(content) ?? parsed;
    this.parsed = parsed;
    this.problems.push(...parsed.problems);
    let [root, scope]: [Value, Scope] = [parsed.root, { rules: parsed.rules }];
    for (const inner of structure.embedded ?? []) {
      const { path, document } = this.embed(inner) ?? {};
      if (!path || !document) continue;
      root = replacedAt(root, path, document.root);
      scope = withInnerScope(scope, path, document.scope);
    }
    [this.root, this.scope] = [root, scope];
  }

  /** `root` as the syntax sees it: each embedded document is a string again. */
  collapse(root: Value): Value {
    let outer = root;
    for (const { path, holder, document } of this.embedded) {
      const value = valueAt(root, path);
      if (!value || value instanceof HeldText) continue;
      if (sameSource(value, document?.root ?? holder)) outer = replacedAt(outer, path, holder);
      else if (document) {
        const content = document.write(value);
        const token = holder.origin && this.parsed.quoting?.respell(holder.origin, holder.content, content);
        outer = replacedAt(outer, path, new HeldText(content, token));
      }
    }
    return outer;
  }

  /** The bytes for `root`, before the layers. */
  writeContent(root: Value): Buffer {
    return this.parsed.write(this.collapse(root));
  }

  write(root: Value): Buffer {
    if (root === this.root) return this.bytes;
    return this.wrappers.reduceRight((inner, wrapper) => wrapper.wrap(inner), this.writeContent(root));
  }

  /** Some layer, of the file or of a string in it, needs a secret. */
  get isEncrypted(): boolean {
    return (
      this.wrappers.some(({ needsSecret }) => needsSecret) ||
      this.embedded.some(({ document }) => document?.isEncrypted)
    );
  }

  /** The paths of strings that should hold a document but could not be read as one. */
  get unopened(): Path[] {
    return this.embedded.filter(({ document }) => !document).map(({ path }) => path);
  }

  /** Checks every value. Slower than opening, so it is a step of its own. */
  valueProblems(allowObjects: boolean, prefix = ""): Problem[] {
    return [
      ...valueProblems(this.parsed, allowObjects).map((problem) => ({ ...problem, path: prefix + problem.path })),
      ...this.embedded.flatMap(
        ({ path, document }) => document?.valueProblems(allowObjects, prefix + pointerOf(path)) ?? [],
      ),
    ];
  }

  private unmark(bytes: Buffer): Buffer {
    const { marks, reader } = this.syntax;
    const marked = marks && unwrapMarkedText(bytes);
    if (!marks || !marked) return bytes;
    this.wrappers.push(marked);
    const found = marked.utf16 ? "The text is UTF-16" : "The text starts with a byte order mark";
    if (marked.utf16 ? marks.utf16 : marks.utf8)
      this.problems.push({ severity: "info", message: `${found}, which is kept.`, offset: 0 });
    else {
      const message = `${found}, which ${reader ?? "many games"} cannot read. Save it as UTF-8 without a byte order mark.`;
      this.problems.push({ severity: reader ? "error" : "warning", message, offset: 0 });
    }
    return marked.inner;
  }

  private embed(structure: Structure & { at: string }): Embedded | undefined {
    const path = parsePath(structure.at);
    const value = valueAt(this.parsed.root, path);
    if (value?.kind !== "text") {
      const message = `This should be a string that holds the save's data, but it is ${value ? aType(value.type) : "missing"}. Restore a backup.`;
      this.problems.push({ severity: "error", message, path: structure.at });
      return undefined;
    }
    const content = (value.origin && this.parsed.quoting?.contentOf(value.origin)) ?? Buffer.from(value.text);
    const opened = attempt(() => new Document(content, structure));
    const document = opened instanceof SaveError ? undefined : opened;
    for (const problem of document?.problems ?? [(opened as SaveError).problem]) {
      const within =
        problem.offset === undefined ? "" : `At ${describePosition({ offset: problem.offset })} of this string: `;
      const known = this.problems.some(({ message }) => message === problem.message);
      if (!known)
        this.problems.push({
          severity: problem.severity,
          message: within + problem.message,
          path: structure.at + (problem.path ?? ""),
        });
    }
    const embedded = { path, holder: new HeldText(content, value.origin), document };
    this.embedded.push(embedded);
    return embedded;
  }
}

function withInnerScope(scope: Scope, path: Path, inner: Scope): Scope {
  if (path.length === 0) return inner;
  const child = withInnerScope(scope.inner?.get(path[0]) ?? { rules: scope.rules }, path.slice(1), inner);
  return { rules: scope.rules, inner: new Map(scope.inner).set(path[0], child) };
}

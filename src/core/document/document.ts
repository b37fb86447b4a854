import { type LayerSpec, unwrap } from "../layers";
import { joined } from "../layers/frame";
import { blamingKey, type Framed, KeyError, type LayerContext, type Unwrapped } from "../layers/layer";
import { type Path, parsePath, startsWith, valueAt } from "../patch/path";
import { attempt, describePosition, type Problem, SaveError } from "../problem";
import { pointerOf, WILDCARD } from "../readable/place";
import { SYNTAXES, type SyntaxName } from "../syntax";
import type { Parsed, Syntax } from "../syntax/syntax";
import { sameSource } from "../value/equal";
import type { Scope } from "../value/rules";
import { aType, STRING } from "../value/type";
import { isContainer, type Origin, type TextValue, type Value } from "../value/value";
import { type Content, readContent } from "./content";
import { diagnose } from "./diagnose";
import { mapMatches } from "./matches";
import { valueProblems } from "./value-problems";

/** How a file, or a string inside one, is put together. */
export interface Structure {
  /** Outermost first. */
  layers?: readonly LayerSpec[];
  syntax: SyntaxName;
  embedded?: readonly EmbeddedStructure[];
  /** The game makes no difference between `2` and `2.0`, whatever the syntax assumes. */
  numbersAlike?: boolean;
}

export interface EmbeddedStructure extends Structure {
  at: string;
  /** The string may be missing or hold something else. Always so if `at` has a wildcard. */
  optional?: boolean;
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
  structure: EmbeddedStructure;
  path: Path;
  holder: HeldText;
  /** Left out if the string could not be read as a document; it then stays a string. */
  document?: Document;
}

/** Puts a digest into the frame that is layer number `layer`, while the save is being written. */
export interface Stamp {
  layer: number;
  apply(framed: Framed, content: Buffer): Framed;
}

const isOptional = ({ at, optional }: EmbeddedStructure): boolean => optional || parsePath(at).includes(WILDCARD);

export function stringContent({ quoting }: Parsed, value: TextValue): Buffer {
  return (value.origin && quoting?.contentOf(value.origin)) ?? Buffer.from(value.text);
}

export function stringsOf({ root }: Parsed): LayerContext["stringAt"] {
  return (pointer) => {
    const value = valueAt(root, parsePath(pointer));
    return value?.kind === "text" ? value.text : undefined;
  };
}

/** Bytes opened through their layers and syntax, with the documents that their strings hold shown in place. */
export class Document {
  readonly root: Value;
  readonly scope: Scope;
  readonly syntax: Syntax;
  readonly content: Content;
  readonly parsed: Parsed;
  /** Outermost first: one for each layer, and then any byte order mark. */
  readonly wrappers: Unwrapped[] = [];
  /** What is wrong with the bytes as a whole. An error means that the game cannot read them. */
  readonly problems: Problem[] = [];
  /** What the game reads past, though not as it was meant. */
  private readonly losses: Problem[] = [];
  private readonly embedded: Embedded[] = [];
  /** A fault that many strings share is reported for the first. */
  private readonly innerMessages = new Set<string>();

  constructor(
    readonly bytes: Buffer,
    private readonly structure: Structure,
    private readonly context: LayerContext = {},
  ) {
    this.syntax = SYNTAXES[structure.syntax];
    const content = attempt(() => readContent(this.unwrapLayers(), this.syntax));
    if (content instanceof SaveError) throw diagnose(bytes) ?? blamingKey(content, this.wrappers);
    const { parsed, mark, problems } = content;
    [this.content, this.parsed] = [content, parsed];
    if (mark) this.wrappers.push(mark);
    for (const { loadsAnyway, ...problem } of problems) (loadsAnyway ? this.losses : this.problems).push(problem);
    this.root = (structure.embedded ?? []).reduce((root, inner) => this.embedAll(root, inner), parsed.root);
    const { numbersAlike = parsed.rules.numbersAlike } = structure;
    const rules = numbersAlike === parsed.rules.numbersAlike ? parsed.rules : { ...parsed.rules, numbersAlike };
    const scope: GrowingScope = { rules };
    for (const { path, document } of this.embedded)
      if (document && (document.scope.rules !== rules || document.scope.inner))
        addInnerScope(scope, path, document.scope);
    this.scope = scope;
  }

  /** `root` as the syntax sees it: each embedded document is a string again. */
  collapse(root: Value): Value {
    return (this.structure.embedded ?? []).reduce((outer, structure) => {
      const known = this.embedded.filter((embedded) => embedded.structure === structure);
      // A value that has moved in a list is written by the document that it came from, and a new one like the first.
      const byStored = new Map<unknown, Embedded>(known.map((each) => [storedOf(each.document?.root) || each, each]));
      const staysAsTyped = (value: Value): boolean => isOptional(structure) && !isContainer(value);
      return mapMatches(outer, parsePath(structure.at), (value) =>
        !known.length || value instanceof HeldText || staysAsTyped(value)
          ? value
          : this.asString(value, byStored.get(storedOf(value)) ?? known[0]),
      );
    }, root);
  }

  /** The bytes for `root`, before the layers. */
  writeContent(root: Value): Buffer {
    return root === this.root ? this.content.bytes : this.parsed.write(this.collapse(root));
  }

  write(root: Value, stamp?: Stamp): Buffer {
    return root === this.root && !stamp ? this.bytes : this.wrap(this.writeContent(root), this.wrappers, stamp);
  }

  /** `content` inside `wrappers`, which are the outermost of this document's. */
  wrap(content: Buffer, wrappers = this.wrappers, stamp?: Stamp): Buffer {
    return wrappers.reduceRight(
      (inner, { wrap, frame }, layer) =>
        frame && layer === stamp?.layer
          ? joined(stamp.apply(frame.around(inner, content), content))
          : wrap(inner, content),
      content,
    );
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

  /** The documents in this one's strings, but not those in theirs. */
  get inner(): { path: Path; document: Document }[] {
    return this.embedded.flatMap(({ path, document }) => (document ? [{ path, document }] : []));
  }

  /** The innermost document whose text has the value at `path`, and where that document is. */
  holderOf(path: Path): { prefix: Path; document: Document } {
    const inner = this.inner.find((each) => each.path.length < path.length && startsWith(path, each.path));
    if (!inner) return { prefix: [], document: this };
    const { prefix, document } = inner.document.holderOf(path.slice(inner.path.length));
    return { prefix: [...inner.path, ...prefix], document };
  }

  /** Why the game might not unwrap `written`, this document after an edit, if the file left open how to wrap it. */
  doubtsAboutLayers(written: Document): string[] {
    const content = { before: this.content.bytes, after: written.content.bytes };
    const successors = new Map(written.inner.map(({ path, document }) => [pointerOf(path), document]));
    return [
      ...this.wrappers.flatMap(({ doubt }, layer) => doubt?.(written.wrappers[layer].inner, content) ?? []),
      ...this.inner.flatMap(({ path, document }) =>
        document.doubtsAboutLayers(successors.get(pointerOf(path)) ?? document),
      ),
    ];
  }

  /** Why the game might not read `written`, this document after an edit, although Savewright does. */
  doubtsAbout(written: Document, prefix = ""): Problem[] {
    const known = new Set(this.losses.map(({ message }) => message));
    const doubts = written.losses.filter(({ message }) => !known.has(message)).map((loss) => under(prefix, loss));
    const successors = new Map(written.inner.map(({ path, document }) => [pointerOf(path), document]));
    for (const { structure, path, document } of this.embedded) {
      const [pointer, successor] = [pointerOf(path), successors.get(pointerOf(path))];
      if (document && successor) doubts.push(...document.doubtsAbout(successor, prefix + pointer));
      else if (structure.optional && structure.at === pointer && !valueAt(written.root, path)) {
        const message = "This was text inside a string. If it was moved and not removed, it is now stored as values.";
        doubts.push({ severity: "warning", message, path: prefix + pointer });
      }
    }
    return doubts;
  }

  /** Checks every value. Slower than opening, so it is a step of its own. */
  valueProblems(allowObjects: boolean, prefix = ""): Problem[] {
    return [
      ...[...this.losses, ...valueProblems(this.parsed, allowObjects)].map((problem) => under(prefix, problem)),
      ...this.inner.flatMap(({ path, document }) => document.valueProblems(allowObjects, prefix + pointerOf(path))),
    ];
  }

  private unwrapLayers(): Buffer {
    return (this.structure.layers ?? []).reduce((outer, spec) => {
      const wrapper = unwrap(outer, spec, this.context);
      this.wrappers.push(wrapper);
      return wrapper.inner;
    }, this.bytes);
  }

  private asString(value: Value, { holder, document }: Embedded): Value {
    if (sameSource(value, document?.root ?? holder)) return holder;
    if (!document) return value;
    const content = document.write(value);
    return new HeldText(content, holder.origin && this.parsed.quoting?.respell(holder.origin, holder.content, content));
  }

  private embedAll(root: Value, structure: EmbeddedStructure): Value {
    const pattern = parsePath(structure.at);
    const value = isOptional(structure) ? undefined : valueAt(root, pattern);
    if (!isOptional(structure) && value?.kind !== "text") {
      const message = `This should be a string that holds the save's data, but it is ${value ? aType(value.type) : "missing"}. Restore a backup.`;
      this.problems.push({ severity: "error", message, path: structure.at });
    }
    return mapMatches(root, pattern, (match, path) =>
      match.kind === "text" ? (this.embed(match, path, structure)?.root ?? match) : match,
    );
  }

  private embed(value: TextValue, path: Path, structure: EmbeddedStructure): Document | undefined {
    const content = stringContent(this.parsed, value);
    const context = { key: this.context.key, stringAt: stringsOf(this.parsed) };
    const opened = attempt(() => new Document(content, structure, context));
    const document = opened instanceof SaveError ? undefined : opened;
    if (isOptional(structure) && !(document && isContainer(document.root))) return undefined;
    if (opened instanceof KeyError) throw new KeyError(opened.reason, opened.remedy, { path: pointerOf(path) });
    for (const problem of document?.problems ?? [(opened as SaveError).problem]) {
      const within =
        problem.offset === undefined ? "" : `At ${describePosition({ offset: problem.offset })} of this string: `;
      if (this.innerMessages.size < this.innerMessages.add(problem.message).size)
        this.problems.push({
          severity: problem.severity,
          ...(problem.fault && { fault: problem.fault }),
          message: within + problem.message,
          path: pointerOf(path) + (problem.path ?? ""),
        });
    }
    this.embedded.push({ structure, path, holder: new HeldText(content, value.origin), document });
    return document;
  }
}

function under(prefix: string, problem: Problem): Problem {
  return prefix ? { ...problem, path: prefix + (problem.path ?? "") } : problem;
}

interface GrowingScope {
  rules: Scope["rules"];
  inner?: Map<string, GrowingScope>;
}

function addInnerScope(top: GrowingScope, path: Path, { rules, inner }: Scope): void {
  const scope = path.reduce((outer, segment) => {
    const child = outer.inner?.get(segment) ?? { rules: outer.rules };
    outer.inner = (outer.inner ?? new Map()).set(segment, child);
    return child;
  }, top);
  Object.assign(scope, { rules, inner: inner && new Map(inner) });
}

const storedOf = (root?: Value): unknown => root && isContainer(root) && root.entries.stored;

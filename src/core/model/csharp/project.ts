import type { Tree } from "@vscode/tree-sitter-wasm";
import { collectionOf, isScalarName, SCALARS, TOKENS } from "../library";
import { isArrayName, named, parseTypeName, type TypeName, typeText } from "../type-name";
import { PRELUDE } from "./prelude";
import { childOf, childrenOf, field, type Node, nameOf, type Parser } from "./syntax";
import { activeCode, gameCodeIn, type Source, wordsIn } from "./text";

/** A class that holds a bigger instance of itself, as `Node<T>` may a `Node<List<T>>`, would never end. */
export const MAX_NAME_LENGTH = 400;

export interface CodeFile extends Source {
  readonly usings: string[];
  readonly aliases: Map<string, string>;
}

export interface Declaration {
  readonly name: string;
  /** With its namespace and the classes around it, joined by dots. */
  readonly fullName: string;
  readonly namespace: string;
  readonly outer?: Declaration;
  readonly kind: "class" | "struct" | "interface" | "enum";
  /** Those of the classes around it come first. */
  readonly parameters: readonly string[];
  /** Several for a partial class. */
  readonly parts: { readonly node: Node; readonly file: CodeFile }[];
}

/** A type with every name looked up. `name` is what the model calls it. */
export interface Resolved extends TypeName {
  readonly args: readonly Resolved[];
  readonly declaration?: Declaration;
}

export interface Declared extends Resolved {
  readonly declaration: Declaration;
}

/** Where a name is written. */
export interface Scope {
  readonly type?: Declared;
  readonly file?: CodeFile;
}

export const isDeclared = (type: Resolved): type is Declared => type.declaration !== undefined;

const DECLARATIONS = ["class", "struct", "interface", "enum", "record"].map((kind) => `${kind}_declaration`);
const HEADING = /\b(?:class|struct|interface|enum|record)\s+(?:(?:class|struct)\s+)?@?([\p{L}\d_]+)([^{;]*)/gu;
const KEYWORDS = new Map<string, string>([
  ...Object.entries(SCALARS).map(([keyword, name]) => [name, keyword] as const),
  ["Object", "object"],
]);

function add<Item>(map: Map<string, Item[]>, key: string, item: Item): void {
  if (!map.get(key)?.push(item)) map.set(key, [item]);
}

/** A game's source. A file is parsed only once something that it declares is asked for. */
export class Project {
  readonly files: readonly CodeFile[];
  /** The paths of the files whose declarations have been looked up. */
  readonly consulted = new Set<string>();
  private readonly declaring = new Map<string, CodeFile[]>();
  private readonly deriving = new Map<string, string[]>();
  private readonly declarations = new Map<string, Declaration[]>();
  private readonly trees = new Map<CodeFile, Tree | null>();

  constructor(
    sources: readonly Source[],
    symbols: readonly string[],
    private readonly parser: Parser,
  ) {
    const inOrder = gameCodeIn(sources).sort((a, b) => (a.path < b.path ? -1 : 1));
    this.files = [...inOrder, PRELUDE].map(({ path, text }) => ({
      path,
      text: activeCode(text, symbols),
      usings: [],
      aliases: new Map(),
    }));
    for (const file of this.files) {
      for (const { name, bases } of headingsIn(file.text)) {
        add(this.declaring, name, file);
        for (const base of bases) add(this.deriving, base, name);
      }
    }
  }

  /** Frees the syntax trees, which live outside JavaScript's heap. */
  dispose(): void {
    for (const tree of this.trees.values()) tree?.delete();
  }

  declarationsNamed(name: string): Declaration[] {
    for (const file of this.declaring.get(name) ?? []) this.parse(file);
    return this.declarations.get(name) ?? [];
  }

  /** The declarations that name this class as a base, directly or through others. Some may mean another of its name. */
  mayDeriveFrom(name: string): Declaration[] {
    const names = new Set(this.deriving.get(name));
    for (const each of names) for (const further of this.deriving.get(each) ?? []) names.add(further);
    return [...names].flatMap((each) => this.declarationsNamed(each));
  }

  typeOf(declaration: Declaration, args: readonly Resolved[] = []): Declared {
    const { name, fullName, parameters } = declaration;
    const namesakes = this.declarationsNamed(name).filter((other) => other.parameters.length === parameters.length);
    const isAmbiguous =
      namesakes.length > 1 || isScalarName(name) || TOKENS.includes(name) || !!collectionOf({ name, args });
    for (const { file } of declaration.parts) this.consulted.add(file.path);
    return { name: isAmbiguous ? fullName : name, args, declaration };
  }

  resolveText(text: string, scope: Scope): Resolved {
    return this.resolve(parseTypeName(text), scope);
  }

  private resolve(type: TypeName, scope: Scope): Resolved {
    const args = type.args.map((arg) => this.resolve(arg, scope));
    if (isArrayName(type.name))
      return type.name === "[]" && args[0]?.name === "byte" ? named("byte[]") : { name: type.name, args };
    const simple = type.name.replace(/^.*\./, "");
    if (type.name === "?" || (simple === "Nullable" && args.length === 1)) {
      return isReference(args[0]) ? args[0] : { name: "?", args };
    }
    const bound = scope.type?.args[scope.type.declaration.parameters.lastIndexOf(type.name)];
    if (bound) return bound;
    const alias = scope.file?.aliases.get(type.name);
    if (alias) return this.resolveText(alias, {});

    const library = named(simple === "dynamic" ? "object" : (KEYWORDS.get(simple) ?? simple), ...args);
    const isLibrary = isScalarName(library.name) || TOKENS.includes(library.name) || !!collectionOf(library);
    const ranked = this.declarationsNamed(simple)
      .filter(
        (each) =>
          each.parameters.length - (each.outer?.parameters.length ?? 0) === args.length ||
          each.parameters.length === args.length,
      )
      .filter(({ fullName }) => `.${fullName}`.endsWith(`.${type.name}`))
      .map((declaration) => ({ declaration, rank: visibility(declaration, scope) }))
      .sort((a, b) => b.rank - a.rank);
    if (ranked.length === 0 || (isLibrary && ranked[0].rank === 0)) return library;
    const { declaration } = ranked[0];
    const inherited = scope.type?.args.slice(0, declaration.parameters.length - args.length) ?? [];
    return this.typeOf(declaration, [...inherited, ...args]);
  }

  /** The base class and interfaces that a type's declarations list. */
  basesOf(type: Declared): Resolved[] {
    return type.declaration.parts.flatMap(({ node, file }) =>
      childrenOf(childOf(node, "base_list"))
        .filter((base) => base.type !== "argument_list")
        .map((base) =>
          this.resolveText(
            (base.type === "primary_constructor_base_type" ? (field(base, "type") ?? base) : base).text,
            { type, file },
          ),
        ),
    );
  }

  /** The type and its base classes, most derived first. The last may be one that the source lacks. */
  lineageOf(type: Declared): Resolved[] {
    const lineage: Resolved[] = [];
    for (
      let next: Resolved | undefined = type;
      next && !lineage.some(({ name, args }) => name === next?.name && args.length === next.args.length);
    ) {
      lineage.push(next);
      next = isDeclared(next) && next.declaration.kind === "class" ? this.basesOf(next).find(isClass) : undefined;
    }
    return lineage;
  }

  /** Its base classes and interfaces, and theirs. */
  allBasesOf(type: Resolved): Resolved[] {
    const found = new Map<string, Resolved>([[typeText(type), type]]);
    for (const [name, each] of found) {
      if (isDeclared(each) && name.length < MAX_NAME_LENGTH)
        for (const base of this.basesOf(each)) found.set(typeText(base), base);
    }
    return [...found.values()].slice(1);
  }

  private parse(file: CodeFile): void {
    if (this.trees.has(file)) return;
    const tree = this.parser.parse(file.text);
    this.trees.set(file, tree);
    this.collect(tree?.rootNode, file, "", undefined);
  }

  private collect(parent: Node | undefined, file: CodeFile, outerSpace: string, outer: Declaration | undefined): void {
    let namespace = outerSpace;
    const inside = (node: Node): string => [namespace, nameOf(node)].filter(Boolean).join(".");
    for (const node of childrenOf(parent)) {
      if (node.type === "using_directive") {
        const target = childrenOf(node).at(-1)?.text ?? "";
        if (node.text.includes("=")) file.aliases.set(nameOf(node), target);
        else file.usings.push(target);
      } else if (node.type === "file_scoped_namespace_declaration") namespace = inside(node);
      else if (node.type === "namespace_declaration") this.collect(field(node, "body"), file, inside(node), undefined);
      else if (node.type === "ERROR") this.collect(node, file, namespace, outer);
      else if (DECLARATIONS.includes(node.type)) this.declare(node, file, namespace, outer);
    }
  }

  private declare(node: Node, file: CodeFile, namespace: string, outer: Declaration | undefined): void {
    const name = nameOf(node);
    const fullName = [outer?.fullName ?? namespace, name].filter(Boolean).join(".");
    const parameters = [...(outer?.parameters ?? []), ...childrenOf(childOf(node, "type_parameter_list")).map(nameOf)];
    let declaration = this.declarations
      .get(name)
      ?.find((each) => each.fullName === fullName && each.parameters.length === parameters.length);
    if (declaration && file.path === PRELUDE.path) return;
    if (!declaration) {
      const keyword = node.children.find((child) => ["struct", "interface", "enum"].includes(child?.type ?? ""))?.type;
      declaration = {
        name,
        fullName,
        namespace,
        outer,
        kind: (keyword ?? "class") as Declaration["kind"],
        parameters,
        parts: [],
      };
      add(this.declarations, name, declaration);
    }
    const { parts } = declaration;
    if (parts[0]?.file.path === PRELUDE.path) parts.pop();
    parts.push({ node, file });
    parts.sort((a, b) => this.files.indexOf(a.file) - this.files.indexOf(b.file));
    this.collect(field(node, "body"), file, namespace, declaration);
  }
}

/** The types that a text declares, found without parsing it. */
export function headingsIn(code: string): { name: string; bases: string[] }[] {
  return [...code.matchAll(HEADING)].map(([, name, rest]) => ({
    name,
    bases: wordsIn(rest.split(/\bwhere\b/)[0].replace(/^[^:]*/, "")),
  }));
}

const isClass = ({ declaration, name }: Resolved): boolean =>
  declaration ? declaration.kind === "class" : !/^I[A-Z]|^object$/.test(name);

export const isUnityMaths = ({ declaration }: Resolved): boolean =>
  declaration?.namespace === "UnityEngine" && declaration.kind === "struct";

export function isReference(type: Resolved): boolean {
  if (type.declaration) return type.declaration.kind === "class" || type.declaration.kind === "interface";
  return ["string", "byte[]", ...TOKENS].includes(type.name) || !!collectionOf(type);
}

/** How closely the declaration surrounds the scope. Zero if it is not in sight. */
function visibility({ outer, namespace }: Declaration, { type, file }: Scope): number {
  const here = `${type?.declaration.fullName ?? ""}.`;
  const container = outer?.fullName ?? namespace;
  if (container && here.startsWith(`${container}.`)) return 3 + container.length;
  if (!container) return 2;
  return file?.usings.includes(container) ? 1 : 0;
}

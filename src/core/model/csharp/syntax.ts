import type { Node, Parser } from "@vscode/tree-sitter-wasm";

export type { Node, Parser };

/** Reads one of the two files in `@vscode/tree-sitter-wasm/wasm`, from wherever the build has put them. */
export type WasmLoader = (file: "tree-sitter.wasm" | "tree-sitter-c-sharp.wasm") => Promise<Uint8Array>;

let loading: Promise<Parser> | undefined;

async function newParser(loadWasm: WasmLoader): Promise<Parser> {
  const imported = await import("@vscode/tree-sitter-wasm");
  // A CommonJS module: depending on who loads it, its exports are here or under `default`.
  const { Parser, Language } = imported.default ?? imported;
  const options = { wasmBinary: await loadWasm("tree-sitter.wasm"), locateFile: (file: string): string => file };
  await Parser.init(options);
  return new Parser().setLanguage(await Language.load(await loadWasm("tree-sitter-c-sharp.wasm")));
}

export function csharpParser(loadWasm: WasmLoader): Promise<Parser> {
  loading ??= newParser(loadWasm).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function childrenOf(node: Node | undefined, ...types: string[]): Node[] {
  const children = (node?.namedChildren ?? []) as Node[];
  return types.length ? children.filter(({ type }) => types.includes(type)) : children;
}

export const childOf = (node: Node | undefined, ...types: string[]): Node | undefined => childrenOf(node, ...types)[0];
export const field = (node: Node | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
export const nameOf = (node: Node | undefined): string => field(node, "name")?.text.replace(/^@/, "") ?? "";
export const modifiersOf = (node: Node): string[] => childrenOf(node, "modifier").map(({ text }) => text);
export const parametersOf = (node: Node | undefined): Node[] =>
  childrenOf(childOf(node, "parameter_list"), "parameter");

/** What follows the `=` in a declaration. */
export function initialiserOf(node: Node): Node | undefined {
  return node.children.find((child) => child?.type === "=")?.nextNamedSibling ?? undefined;
}

/** The statements of a body, with an expression statement reduced to its expression. */
export function statementsOf(body: Node | undefined): Node[] {
  return childrenOf(body).map((each) => (each.type === "expression_statement" ? (childOf(each) ?? each) : each));
}

/** The expression that a body returns, if that is all that it does. */
export function resultOf(body: Node | undefined): Node | undefined {
  const [only, ...more] = childrenOf(body);
  if (body?.type === "arrow_expression_clause") return only;
  return only?.type === "return_statement" && more.length === 0 ? childOf(only) : undefined;
}

export interface Argument {
  name?: string;
  value: Node;
}

export function argumentsOf(list: Node | undefined): Argument[] {
  return childrenOf(list, "argument", "attribute_argument").flatMap((argument): Argument[] => {
    const parts = childrenOf(argument);
    const value = parts[parts.length - 1];
    if (argument.type === "attribute_argument" && value?.type === "assignment_expression") {
      return [{ name: field(value, "left")?.text, value: field(value, "right") as Node }];
    }
    return value ? [{ name: parts.length > 1 ? parts[0].text : undefined, value }] : [];
  });
}

/** A declaration's attributes by their short names. */
export type Attributes = ReadonlyMap<string, readonly Argument[]>;

export function attributesOf(node: Node, target?: string): Attributes {
  const lists = childrenOf(node, "attribute_list").filter((list) => {
    const given = childOf(list, "attribute_target_specifier")?.text.replace(/\W/g, "");
    return given === target || (!target && given === "property");
  });
  return new Map(
    lists
      .flatMap((list) => childrenOf(list, "attribute"))
      .map((each) => [
        nameOf(each).replace(/^.*\.|Attribute$/g, ""),
        argumentsOf(childOf(each, "attribute_argument_list")),
      ]),
  );
}

/** An attribute's argument by its name or else, if `position` is given, by its place among those without one. */
export function argumentOf(
  attributes: Attributes,
  attribute: string,
  name: string,
  position?: number,
): Node | undefined {
  const args = attributes.get(attribute) ?? [];
  const byName = args.find((each) => each.name?.toLowerCase() === name.toLowerCase());
  return (byName ?? (position === undefined ? undefined : args.filter((each) => !each.name)[position]))?.value;
}

/** `Ignore` for `NullValueHandling.Ignore`, and `Foo` for `typeof(Game.Foo)`. */
export const lastWord = (node: Node | undefined): string | undefined => node && /(\w+)\W*$/.exec(node.text)?.[1];
export const lowerFirst = (word: string): string => word.charAt(0).toLowerCase() + word.slice(1);

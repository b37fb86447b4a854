import type { Code, Context } from "./constants";
import type { Serialised } from "./layout";
import { type Declared, isDeclared } from "./project";
import {
  type Argument,
  argumentsOf,
  attributesOf,
  childOf,
  childrenOf,
  field,
  initialiserOf,
  modifiersOf,
  type Node,
  nameOf,
  parametersOf,
  statementsOf,
} from "./syntax";
import type { Body, Method } from "./variables";

/** A record's own parameter list counts as one. */
export function constructorsOf(type: Declared): Method[] {
  return type.declaration.parts.flatMap(({ node, file }) => {
    const declared = childrenOf(field(node, "body"), "constructor_declaration").filter(
      (each) => !modifiersOf(each).includes("static"),
    );
    return [...(childOf(node, "parameter_list") ? [node] : []), ...declared].map((each) => ({
      node: each,
      scope: { type, file },
    }));
  });
}

export const parameterNames = (method: Method | undefined): string[] => parametersOf(method?.node).map(nameOf);

/** Newtonsoft matches a parameter to a member by the member's name in JSON. */
export function memberForParameter(members: readonly Serialised[], parameter: string): Serialised | undefined {
  return members.find(
    ({ jsonName, variable }) => (jsonName ?? variable.name).toLowerCase() === parameter.toLowerCase(),
  );
}

/** The constructor that Newtonsoft calls. Undefined for the implicit one, or if it can choose none. */
export function loadingConstructor(type: Declared, members: readonly Serialised[]): Method | undefined {
  const all = constructorsOf(type);
  const marked = all.find(({ node }) => attributesOf(node).has("JsonConstructor"));
  if (marked) return marked;
  const open = all.filter(
    ({ node }) => node.type !== "constructor_declaration" || modifiersOf(node).includes("public"),
  );
  const plain = (methods: Method[]): Method | undefined =>
    methods.find((method) => parameterNames(method).length === 0);
  const only = open.length === 1 ? open[0] : undefined;
  if (type.declaration.kind !== "struct") return plain(open) ?? only ?? plain(all);
  const isImmutable = parameterNames(only).every((name) => memberForParameter(members, name)?.writable === false);
  return plain(open) ?? (isImmutable ? only : undefined);
}

export interface Call {
  readonly method?: Method;
  readonly locals: Context["locals"];
}

/** Undefined if the number and names of the arguments do not single out one constructor. */
export function callWith(type: Declared, args: readonly Argument[], context: Context): Call | undefined {
  const calls = constructorsOf(type).flatMap((method) => {
    const parameters = parametersOf(method.node);
    const codes = parameters.map((parameter, index): Code | undefined => {
      const given =
        args.find(({ name }) => name === nameOf(parameter)) ?? (args[index]?.name ? undefined : args[index]);
      const fallback = initialiserOf(parameter);
      return given ? { node: given.value, context } : fallback && { node: fallback, context: method.scope };
    });
    const fits = args.length <= parameters.length && !codes.includes(undefined);
    return fits ? [{ method, locals: new Map(parameters.map((each, index) => [nameOf(each), codes[index]])) }] : [];
  });
  const exact = calls.filter(({ locals }) => locals.size === args.length);
  const isImplicit = args.length === 0 && (type.declaration.kind === "struct" ? exact : calls).length === 0;
  if (isImplicit) return { locals: new Map() };
  const best = exact.length ? exact : calls;
  return best.length === 1 ? best[0] : undefined;
}

/** One thing that a constructor does: a statement, or giving a property a parameter, as records and tuples do. */
export type Step = Code | { readonly property: string; readonly parameter: string; readonly context: Context };

const MAX_CHAIN = 16;

/** The steps of a constructor, after those of the ones that it chains to. Undefined if one cannot be told. */
export function stepsOf(body: Body, type: Declared, { method, locals }: Call, depth = 0): Step[] | undefined {
  const context: Context = { ...(method?.scope ?? { type }), locals };
  const isPrimary = !!method && method.node.type !== "constructor_declaration";
  const chain: Node | undefined = isPrimary
    ? childOf(childOf(method.node, "base_list"), "primary_constructor_base_type")
    : childOf(method?.node, "constructor_initializer");
  const base = body.lineage[body.lineage.findIndex(({ declaration }) => declaration === type.declaration) + 1];
  const next = /^:\s*this\b/.test(chain?.text ?? "") ? type : base;
  let earlier: Step[] | undefined = [];
  if (next && isDeclared(next)) {
    const call = depth < MAX_CHAIN ? callWith(next, argumentsOf(childOf(chain, "argument_list")), context) : undefined;
    earlier = call && stepsOf(body, next, call, depth + 1);
  }
  if (!earlier) return undefined;
  if (!isPrimary) return [...earlier, ...inlined(body, field(method?.node, "body"), context, depth)];
  const own = body.variables.filter(({ scope }) => scope.type?.declaration === type.declaration);
  return [
    ...earlier,
    ...own.filter(({ isPositional }) => isPositional).map(({ name }) => ({ property: name, parameter: name, context })),
  ];
}

/** A call such as `Reset()` stands for that method's statements. */
function inlined(body: Body, block: Node | undefined, context: Context, depth: number): Step[] {
  return statementsOf(block).flatMap((node) => {
    const method = depth < MAX_CHAIN ? body.method(/^(?:this\.)?(\w+)\(\)$/.exec(node.text)?.[1] ?? "") : undefined;
    return method ? inlined(body, field(method.node, "body"), method.scope, depth + 1) : oneByOne({ node, context });
  });
}

/** `(X, Y) = (x, y)` is a step for each. */
function oneByOne(code: Code): Step[] {
  const { node, context } = code;
  const sides = /^\(([\w\s.,]+)\)\s*=\s*\(([\w\s,]+)\)$/.exec(node.text)?.slice(1) ?? [];
  const [properties, parameters] = sides.map((side) => side.replace(/\bthis\.|\s/g, "").split(","));
  if (!parameters?.every((name) => context.locals?.has(name))) return [code];
  return properties.map((property, index) => ({ property, parameter: parameters[index], context }));
}

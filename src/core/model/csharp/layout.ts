import type { Constants } from "./constants";
import { isDeclared } from "./project";
import { type Attributes, argumentOf, lastWord, type Node, resultOf } from "./syntax";
import { type Body, isPublic, isStatic, type Variable } from "./variables";

/** A variable that Newtonsoft reads or writes. */
export interface Serialised {
  readonly variable: Variable;
  /** With those of the property that it overrides or implements. */
  readonly attributes: Attributes;
  readonly jsonName?: string;
  /** Members of one rank are written in the order of their declarations. */
  readonly rank: string;
  readonly readable: boolean;
  readonly writable: boolean;
  /** The private field whose value it has, if its getter does no more than return one. */
  readonly backing?: Variable;
}

const MARKS = ["JsonProperty", "JsonRequired"];

/** Which members a class has in JSON, and in what order. */
export function serialisedMembers(body: Body, constants: Constants): Serialised[] {
  const isContract = body.attributes.has("DataContract") && !body.attributes.has("JsonObject");
  const mode = isContract ? "OptIn" : lastWord(argumentOf(body.attributes, "JsonObject", "MemberSerialization", 0));
  const constant = (node: Node | undefined, { scope }: Variable) => node && constants.valueOf(node.text, scope);
  const interfaces = body.project
    .allBasesOf(body.type)
    .filter(isDeclared)
    .filter(({ declaration }) => declaration.kind === "interface")
    .map((each) => constants.bodyOf(each));

  const members = inReflectionOrder(body, mode === "Fields").flatMap((variable) => {
    const overridden = body.variables.filter(
      ({ name }) => name === variable.name && variable.modifiers.includes("override"),
    );
    const promised = variable.isProperty ? interfaces.flatMap((each) => each.variable(variable.name) ?? []) : [];
    const attributes = new Map([
      ...[...promised, ...overridden.toReversed(), variable].flatMap((each) => [...each.attributes]),
      ...((mode === "Fields" && variable.fieldAttributes) || []),
    ]);
    const isMarked =
      MARKS.some((mark) => attributes.has(mark)) ||
      (attributes.has("DataMember") && body.attributes.has("DataContract"));
    const isIgnored =
      ["JsonIgnore", "JsonExtensionData", "NonSerialized"].some((mark) => attributes.has(mark)) ||
      (mode !== "OptIn" && attributes.has("IgnoreDataMember"));
    const isDefault = !isStatic(variable) && (mode === "Fields" || (mode !== "OptIn" && isPublic(variable)));
    if (isIgnored || !(isMarked || isDefault)) return [];

    const given =
      argumentOf(attributes, "JsonProperty", "PropertyName", 0) ??
      (isMarked ? argumentOf(attributes, "DataMember", "Name") : undefined);
    const name = constant(given, variable);
    const order = constant(
      argumentOf(attributes, "JsonProperty", "Order") ?? argumentOf(attributes, "DataMember", "Order"),
      variable,
    );
    const isOpen = isMarked || mode === "Fields";
    const position = typeof order === "object" && order?.kind === "integer" ? Number(order.value) : -1;
    const member: Serialised = {
      variable,
      attributes,
      rank: `${position} ${reflectionRank(variable, body, mode === "Fields")}`,
      jsonName:
        typeof name === "string"
          ? name
          : mode === "Fields" && variable.isProperty
            ? `<${variable.name}>k__BackingField`
            : undefined,
      readable: !!variable.getter && (isOpen || variable.getter.isPublic),
      writable: mode === "Fields" || (!!variable.setter && (isOpen || variable.setter.isPublic)),
    };
    return [{ member, order: position }];
  });
  return withBackingFields(
    members.sort((a, b) => a.order - b.order).map(({ member }) => member),
    body,
  );
}

/** Fields and then properties; in each, the private members of base classes come last. */
function reflectionRank({ scope, modifiers, isProperty }: Variable, body: Body, storageOnly: boolean): number {
  const isPrivate = !modifiers.some((word) => ["public", "protected", "internal"].includes(word));
  return (isProperty && !storageOnly ? 2 : 0) + Number(isPrivate && scope.type !== body.lineage[0]);
}

function inReflectionOrder(body: Body, storageOnly: boolean): Variable[] {
  const rank = (variable: Variable): number => reflectionRank(variable, body, storageOnly);
  return body.variables
    .filter((variable) => body.variable(variable.name) === variable && !(storageOnly && variable.getter?.body))
    .sort((a, b) => rank(a) - rank(b));
}

function withBackingFields(members: Serialised[], body: Body): Serialised[] {
  const taken = new Set(members.map(({ variable }) => variable));
  const backings = new Map<Serialised, Variable>();
  for (const member of members.toSorted((a, b) => Number(b.writable) - Number(a.writable))) {
    const backing = body.variable(resultOf(member.variable.getter?.body)?.text.replace(/^this\./, "") ?? "");
    if (!backing || backing.getter?.body || isStatic(backing) || taken.has(backing)) continue;
    taken.add(backing);
    backings.set(member, backing);
  }
  return members.map((member) => ({ ...member, backing: backings.get(member) }));
}

/** The member whose value a variable holds. */
export function memberFor(members: readonly Serialised[], name: string): Serialised | undefined {
  return members.find(({ variable, backing }) => variable.name === name || backing?.name === name);
}

export function membersReachedBy(code: string, body: Body, members: readonly Serialised[]): string[] {
  return [...new Set([...body.reachedBy(code)].flatMap((name) => memberFor(members, name)?.variable.name ?? []))];
}

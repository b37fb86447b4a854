import { type Initial, isRecord, isUnknown } from "../file";
import { collectionOf, TOKENS } from "../library";
import { spellTimeSpan } from "../newtonsoft/dates";
import { decided, type Operand, realOf } from "../rules/operand";
import { typeText } from "../type-name";
import type { Code, Constants, Context } from "./constants";
import {
  type Call,
  callWith,
  loadingConstructor,
  memberForParameter,
  parameterNames,
  type Step,
  stepsOf,
} from "./constructors";
import { memberFor, membersReachedBy, type Serialised, serialisedMembers } from "./layout";
import { type Declared, isDeclared, type Resolved } from "./project";
import { argumentsOf, childOf, childrenOf, field, type Node } from "./syntax";
import { excerpt, wordsIn } from "./text";

type Values = Record<string, Initial>;

/** An object just after its constructor has run. */
export interface Constructed {
  readonly values: Values;
  /** The members that take their value from the save through a parameter. */
  readonly parameters: Set<string>;
  /** Statements that do more with such a value than store it. */
  readonly unmodelled: string[];
}

const unknown = (code: string): Initial => ({ $unknown: excerpt(code) });
const MAX_NESTING = 24;
const MAX_ITEMS = 4096;
const ZERO = /^(default(\(.*\))?|null!?|(System\.)?(TimeSpan\.Zero|DateTime(Offset)?\.MinValue|Guid\.Empty))$/s;
const SECONDS_IN: Partial<Record<string, number>> = {
  FromSeconds: 1,
  FromMinutes: 60,
  FromHours: 3600,
  FromDays: 86_400,
};
const LISTS_OF_ITEMS = ["initializer_expression", "element_binding_expression", "collection_expression"];

/** Works out the values that initialisers and constructors give, as far as they are constant. */
export class Initials {
  private depth = 0;

  constructor(private readonly constants: Constants) {}

  /** The object that loading starts from. */
  loaded(type: Declared): Constructed {
    const method = loadingConstructor(type, this.membersOf(type));
    return this.construct(type, { method, locals: new Map(parameterNames(method).map((name) => [name, undefined])) });
  }

  /** Null stands for `default`. */
  of(code: Code, declared: Resolved): Initial {
    if (this.depth > MAX_NESTING) return unknown(code.node.text);
    this.depth++;
    const value = this.compute(code, declared.name === "?" ? declared.args[0] : declared);
    this.depth--;
    return value === undefined ? unknown(code.node.text) : value;
  }

  private membersOf(type: Declared): Serialised[] {
    return serialisedMembers(this.constants.bodyOf(type), this.constants);
  }

  private compute({ node, context }: Code, type: Resolved): Initial | undefined {
    if (ZERO.test(node.text)) return null;
    if (/^(System\.)?(Array|Enumerable)\.Empty</.test(node.text)) return type.name === "byte[]" ? "" : [];
    const definition = this.constants.definitionOf(node.text, context);
    if (definition) return this.of(definition, type);
    if (node.type === "cast_expression" && type.declaration)
      return this.of({ node: field(node, "value") as Node, context }, type);
    const [, unit, amount] = /^(?:System\.)?TimeSpan\.(\w+)\((.*)\)$/s.exec(node.text) ?? [];
    if (unit) {
      const seconds = decided(
        () => realOf(this.constants.valueOf(amount, context) ?? null, "double") * (SECONDS_IN[unit] ?? NaN),
      );
      return Number.isSafeInteger(seconds) ? spellTimeSpan(BigInt(seconds as number) * 10_000_000n) : undefined;
    }
    const isNew = /creation_expression$|^tuple_expression$/.test(node.type) || LISTS_OF_ITEMS.includes(node.type);
    return isNew
      ? this.created({ node, context }, type)
      : this.scalar(this.constants.valueOf(node.text, context), type);
  }

  private scalar(operand: Operand | undefined, type: Resolved): Initial | undefined {
    if (typeof operand !== "object" || operand === null) return operand;
    // In an `object`, the spelling would depend on a type that the model does not record.
    if (TOKENS.includes(type.name) && (operand.kind !== "integer" || operand.isEnum || operand.type !== "int"))
      return undefined;
    if (operand.kind === "decimal") return operand.text;
    if (operand.kind === "object") return undefined;
    if (operand.kind === "integer") {
      const { constants } = this;
      const names = isDeclared(type) ? constants.enumMembers(type).map((each) => field(each, "name")?.text ?? "") : [];
      const name = names.find(
        (each) => decided(() => constants.enumValue(type as Declared, each).value) === operand.value,
      );
      return name ?? (Number.isSafeInteger(Number(operand.value)) ? Number(operand.value) : String(operand.value));
    }
    const { value } = operand;
    if (!Number.isFinite(value)) return String(value);
    const short = Number(value.toPrecision(7));
    return type.name === "float" && Math.fround(short) === value ? short : value;
  }

  private created({ node, context }: Code, declared: Resolved): Initial | undefined {
    const items = LISTS_OF_ITEMS.includes(node.type) ? node : childOf(node, "initializer_expression");
    const args = argumentsOf(node.type === "tuple_expression" ? node : childOf(node, "argument_list"));
    const written = node.type === "object_creation_expression" ? field(node, "type") : undefined;
    const type = written ? this.constants.project.resolveText(written.text, context) : declared;
    const collection = this.collectionBehind(type);
    if (collection) {
      const isCapacity = ({ value }: { value: Node }): boolean =>
        typeof this.scalar(this.constants.valueOf(value.text, context), type) === "number";
      if (!args.every(isCapacity)) return undefined;
      const sizes = childrenOf(field(field(node, "type"), "rank")).map(
        ({ text }) => this.scalar(this.constants.valueOf(text, context), type) ?? null,
      );
      const list = items ? this.filled([], items, collection, context) : blankArray(sizes);
      return type.name === "byte[]" && Array.isArray(list) ? Buffer.from(list.map(Number)).toString("base64") : list;
    }
    if (!isDeclared(type)) {
      const isEmpty = args.length === 0 && childrenOf(items).length === 0;
      return isEmpty && type.name === "JObject" ? {} : isEmpty && type.name === "JArray" ? [] : undefined;
    }
    const call = callWith(type, args, context);
    if (!call) return undefined;
    const own = typeText(type) === typeText(declared) ? {} : { $class: typeText(type) };
    const isAsLoaded =
      call.locals?.size === 0 && call.method?.node.id === loadingConstructor(type, this.membersOf(type))?.node.id;
    const object: Values = {
      ...(own as Values),
      ...(isAsLoaded ? {} : changed(this.loaded(type).values, this.construct(type, call).values)),
    };
    return childrenOf(items).every((each) => this.assign(object, type, { node: each, context }, true))
      ? object
      : undefined;
  }

  /** The library collection that a type is or derives from. */
  collectionBehind(type: Resolved): Resolved | undefined {
    if (type.name === "byte[]") return { name: "[]", args: [{ name: "byte", args: [] }] };
    const last = isDeclared(type) ? (this.constants.bodyOf(type).lineage.at(-1) as Resolved) : type;
    return !last.declaration && collectionOf(last) ? last : undefined;
  }

  private filled(list: Initial[], items: Node, type: Resolved, context: Context): Initial[] | undefined {
    const row = type.name.startsWith("[,") ? { ...type, name: type.name.replace(",", "") } : undefined;
    for (const wrapped of childrenOf(items)) {
      const item = /^(argument|collection_element|expression_element)$/.test(wrapped.type)
        ? (childOf(wrapped) as Node)
        : wrapped;
      const isPair = !!collectionOf(type)?.isMap;
      const parts = !isPair
        ? [item]
        : item.type === "assignment_expression"
          ? [childOf(childOf(field(item, "left"))), field(item, "right")]
          : childrenOf(item);
      if (!this.add(list, row ? { ...type, args: [row] } : type, parts, context)) return undefined;
    }
    return list;
  }

  private add(list: Initial[], type: Resolved, parts: (Node | undefined)[], context: Context): boolean {
    if (parts.length !== type.args.length || parts.includes(undefined)) return false;
    const values = parts.map((node, index) => this.of({ node: node as Node, context }, type.args[index]));
    list.push(values.length > 1 ? values : values[0]);
    return !isUnknown(values[0]);
  }

  private construct(type: Declared, call: Call): Constructed {
    const body = this.constants.bodyOf(type);
    const members = this.membersOf(type);
    const result: Constructed = { values: {}, parameters: new Set(), unmodelled: [] };
    for (const { variable, backing = variable } of members) {
      const { initialiser: node, scope } = backing;
      if (node) result.values[variable.name] = this.of({ node, context: scope }, body.typeOf(backing));
    }
    const steps = stepsOf(body, type, call);
    if (!steps) for (const { variable } of members) result.values[variable.name] = unknown("an overloaded constructor");
    for (const step of steps ?? []) this.take(step, type, members, result);
    return result;
  }

  private take(step: Step, type: Declared, members: Serialised[], result: Constructed): void {
    const body = this.constants.bodyOf(type);
    const text = "node" in step ? step.node.text : `this.${step.property} = ${step.parameter}`;
    const [, target, source = ""] = /^(?:this\.)?(\w+)\s*=(?![=>])\s*(.*)$/s.exec(text) ?? [];
    const member = memberFor(members, target);
    const fromSave = wordsIn(target ? source : text).flatMap((word) => parametersBehind(word, step.context));
    if (fromSave.length === 0) {
      const given = "node" in step ? undefined : step.context.locals?.get(step.parameter);
      if (given && member) result.values[member.variable.name] = this.of(given, body.typeOf(member.variable));
      if (!("node" in step) || this.assign(result.values, type, step, false)) return;
      const isPrivateStore = target && !member && !body.variable(target)?.setter?.body && !source.includes("(");
      if (!isPrivateStore)
        for (const name of membersReachedBy(text, body, members)) result.values[name] = unknown(text);
      return;
    }
    const isOwn = member && fromSave.some((name) => memberForParameter(members, name) === member);
    if (isOwn) result.parameters.add(member.variable.name);
    const isPlain = fromSave.length === 1 && /^\w+$/.test(source);
    // A parameter that matches no member gets its type's default.
    if (isPlain && member && !memberForParameter(members, fromSave[0])) delete result.values[member.variable.name];
    else if (!(isPlain && isOwn) && (!body.variable(target) || membersReachedBy(text, body, members).length))
      result.unmodelled.push(text);
  }

  /** Carries out `A.B = x`, `A[k] = x` or `A.Add(x)`. `values` may hold only what differs from a new object. */
  private assign(values: Values, type: Declared, { node, context }: Code, isSparse: boolean): boolean {
    const isCall = node.type === "invocation_expression";
    if (!isCall && (node.type !== "assignment_expression" || node.child(1)?.text !== "=")) return false;
    const left = field(node, isCall ? "function" : "left") as Node;
    const key = left.type === "element_access_expression" ? childOf(childOf(field(left, "subscript"))) : undefined;
    const names = (key ? (field(left, "expression") as Node) : left).text.replace(/^this\./, "").split(".");
    if (isCall && !/^(Add|Enqueue|AddLast)$/.test(names.pop() ?? "")) return false;

    let [holder, owner, sparse] = [values, type, isSparse];
    for (const [index, name] of names.entries()) {
      const member = memberFor(this.membersOf(owner), name);
      if (!member || (member.variable.setter?.body && !member.backing))
        return isSparse && names.length === 1 && !member && !this.constants.bodyOf(owner).variable(name)?.setter?.body;
      const memberName = member.variable.name;
      const memberType = this.constants.bodyOf(owner).typeOf(member.variable);
      const right = field(node, "right");
      const isLast = index === names.length - 1;
      if (isLast && right && !key && right.type !== "initializer_expression") {
        holder[memberName] = this.of({ node: right, context }, memberType);
        return true;
      }
      if (sparse && !(memberName in holder)) holder[memberName] = this.loaded(owner).values[memberName] ?? null;
      const current = holder[memberName];
      const collection = this.collectionBehind(memberType);
      if (isLast) {
        if (!collection || !Array.isArray(current) || (key && !collectionOf(collection)?.isMap)) return false;
        if (right && !key) return !!this.filled(current, right, collection, context);
        return this.add(
          current,
          collection,
          key ? [key, right] : argumentsOf(field(node, "arguments")).map(({ value }) => value),
          context,
        );
      }
      if (!isDeclared(memberType) || !isRecord(current) || isUnknown(current)) return false;
      [holder, owner, sparse] = [current, memberType, true];
    }
    return false;
  }
}

/** The parameters of the loading constructor that a name in a chained one leads back to. */
function parametersBehind(name: string, { locals }: Context): string[] {
  if (!locals?.has(name)) return [];
  const code = locals.get(name);
  return code ? wordsIn(code.node.text).flatMap((word) => parametersBehind(word, code.context)) : [name];
}

function blankArray([size, ...rest]: Initial[]): Initial[] | undefined {
  if (size === undefined) return [];
  const item = rest.length ? blankArray(rest) : null;
  return typeof size === "number" && size >= 0 && size <= MAX_ITEMS && item !== undefined
    ? Array(size).fill(item)
    : undefined;
}

function changed(usual: Values, values: Values): Values {
  const names = Object.keys({ ...usual, ...values });
  const differs = (name: string): boolean =>
    JSON.stringify(usual[name] ?? null) !== JSON.stringify(values[name] ?? null);
  return Object.fromEntries(names.filter(differs).map((name) => [name, values[name] ?? null]));
}

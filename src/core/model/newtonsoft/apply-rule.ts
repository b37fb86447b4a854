import { boolValue, intValue, textValue, type Value } from "../../value/value";
import { INTEGERS, isIntegerName } from "../library";
import { evaluate } from "../rules/evaluate";
import { decided, integer, type Operand, real, realOf, undecided } from "../rules/operand";
import type { Expression } from "../rules/parse";
import { declaredMember, type Member, type Shape, withoutNullable } from "../shape";
import { parseEnum } from "./enums";
import { fieldOf, type Held, type Instance, type Loading } from "./held";
import { enumValue, NULL_VALUE, realValue } from "./scalars";

/** Getters that call each other deeper than this are taken to do so for ever. */
const MAX_DEPTH = 16;

function operandOf(loader: Loading, declared: Shape, closed: Held, owner: Instance, depth: number): Operand {
  const shape = withoutNullable(declared);
  const held = loader.opened(shape, closed, owner.place);
  if (held.kind === "null") return null;
  if (held.kind === "instance") return { kind: "object", member: (name) => memberOperand(loader, held, name, depth) };
  if (held.kind === "items" || held.kind === "pairs") {
    const items = (): Operand[] =>
      (held.kind === "items" ? held.items : [...held.pairs.values()]).map((item) =>
        operandOf(loader, held.shape.item, item, owner, depth),
      );
    const count = held.kind === "items" ? held.items.length : held.pairs.size;
    const values: Operand = { kind: "object", count, items, member: undecided };
    return held.kind === "items"
      ? values
      : { kind: "object", count, member: (name) => (name === "Values" ? values : undecided()) };
  }
  if (held.kind === "bool") return held.value;
  if (!("text" in held)) return undecided();
  if (shape.kind === "enum") return { ...integer(parseEnum(shape, held.text) ?? 0n, shape.underlying), isEnum: true };
  if (isIntegerName(shape.name)) return integer(BigInt(held.text), shape.name);
  if (shape.name === "float" || shape.name === "double")
    return real(held.kind === "float" ? held.value : Number(held.text), shape.name);
  return shape.name === "string" ? held.text : { kind: "object", member: undecided };
}

function memberOperand(loader: Loading, instance: Instance, name: string, depth: number): Operand {
  const member = declaredMember(instance.shape, name);
  if (!member || member.valueGap || depth > MAX_DEPTH) return undecided();
  const held = member.get
    ? writtenAs(
        loader,
        member.shape,
        evaluate(member.get, (other) => memberOperand(loader, instance, other, depth + 1)),
      )
    : fieldOf(instance, member, loader.run);
  return operandOf(loader, member.shape, held, instance, depth);
}

function writtenAs(loader: Loading, declared: Shape, operand: Operand): Value {
  const shape = withoutNullable(declared);
  if (operand === null) return NULL_VALUE;
  if (typeof operand === "boolean") return boolValue(operand);
  if (typeof operand === "string") return shape.name === "string" ? textValue(operand) : undecided();
  if (shape.name === "float" || shape.name === "double") {
    return realValue(realOf(operand, shape.name), shape.name === "float", loader.run.runtime);
  }
  if (operand.kind !== "integer") return undecided();
  if (shape.kind === "enum") return enumValue(shape, operand.value);
  const range = isIntegerName(shape.name) ? INTEGERS[shape.name] : undefined;
  return range && operand.value >= range.min && operand.value <= range.max
    ? intValue(String(operand.value))
    : undecided();
}

/** The result of a member's getter, setter or condition. If it cannot be told, that is noted as a doubt. */
export function applyRule(
  loader: Loading,
  instance: Instance,
  member: Member,
  rule: Expression,
  value?: Held,
): Value | undefined {
  const lookUp = (name: string): Operand =>
    value && name === "value"
      ? operandOf(loader, member.shape, value, instance, 0)
      : memberOperand(loader, instance, name, 0);
  const result = decided(() => writtenAs(loader, member.shape, evaluate(rule, lookUp)));
  if (!result) {
    const message = `The rule for ${instance.shape.name}.${member.entry.name} gives no certain result here, so the stored value is assumed.`;
    loader.run.doubt(instance.place.named(member.name), message, [instance.place]);
  }
  return result;
}

// What the game's own classes add to rows, editors and the Add form.
import type { EnumHelp, Help, Offer } from "../core/model/help";
import { type Path, valueAt } from "../core/patch/path";
import { inlineJson, printable } from "../core/readable/format";
import type { Save } from "../core/save/save";
import type { Value } from "../core/value/value";
import type { Additions, Detail, Row } from "./view";

export const helpFor = ({ format }: Save, root: Value, path: Path): Help | undefined =>
  format.model?.classes?.helpAt(root, path);

export const namesOf = (help: EnumHelp | undefined): string[] => help?.names.map(({ name }) => name) ?? [];

/** The name of an enum that is stored as a number. */
function enumName({ names, flags }: EnumHelp, value: Value): string | undefined {
  if (value.kind !== "int") return undefined;
  const exact = names.find((each) => each.value === value.text);
  if (exact || !flags) return exact?.name;
  const bits = BigInt(value.text);
  const isOneBit = (number: bigint): boolean => number > 0n && (number & (number - 1n)) === 0n;
  const set = names.filter((each) => isOneBit(BigInt(each.value)) && bits & BigInt(each.value));
  const covered = set.reduce((all, each) => all | BigInt(each.value), 0n);
  return bits && covered === bits ? set.map(({ name }) => name).join(", ") : undefined;
}

export function declaredRow(row: Row, value: Value, help: Help | undefined): Row {
  if (!help) return row;
  const caution = help.unmodelled ? "not modelled" : help.readOnly && "set by the game";
  const hint = [help.enum && enumName(help.enum, value), row.hint, caution].filter(Boolean).join(", ");
  return { ...row, type: printable(help.type), hint: printable(hint) || undefined };
}

export function declaredDetail(detail: Detail, value: Value, help: Help | undefined): Detail {
  if (value.kind === "null" && help) {
    const names = namesOf(help.enum).map((name) => JSON.stringify(name));
    return { ...detail, choices: names.length ? names : help.newValues().map((offer) => inlineJson(offer.value)) };
  }
  if (!help?.enum) return detail;
  return { editor: "line", text: enumName(help.enum, value) ?? detail.text, choices: namesOf(help.enum) };
}

export function declaredAdditions(additions: Additions, container: Value, help: Help | undefined): Additions {
  if (!help) return additions;
  const items = help.newItems().filter(({ type }) => type !== "JToken" && type !== "object");
  const member = ({ name, value }: Pick<Offer, "name" | "value">) => ({ name, json: inlineJson(value) });
  const unusedKeys = namesOf(items.length ? help.keyEnum : undefined).filter((name) => !valueAt(container, [name]));
  const types = items.map(({ name, type, value }) => {
    const isText = type === "string";
    return { name, isText, isDeclared: true, initial: isText ? "" : inlineJson(value) };
  });
  return {
    ...additions,
    types: types.length ? types : additions.types,
    members: [...help.missingMembers(), ...unusedKeys.map((name) => ({ name, value: items[0].value }))].map(member),
  };
}

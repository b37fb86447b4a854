import type { MemberEntry, Settings } from "../file";
import { type Attributes, argumentOf, lastWord, lowerFirst, type Node } from "./syntax";

export function namingIn(text: string | undefined): Exclude<Settings["naming"], "asDeclared"> | undefined {
  const [, style] = /\b(Camel|Snake|Kebab)Case(NamingStrategy|PropertyNamesContractResolver)/.exec(text ?? "") ?? [];
  return style ? (`${style.toLowerCase()}Case` as "camelCase") : undefined;
}

/** How a StringEnumConverter with these arguments writes names. */
export function enumStyleIn(args: string): Settings["enums"] {
  return namingIn(args) ?? (/^\W*true\b|CamelCaseText\s*[=:]\s*true/i.test(args) ? "camelCase" : "name");
}

/** What `[JsonConverter]` or `ItemConverterType` asks for: enum names, or code that has no model. */
export function converterIn(attributes: Attributes): { enums?: Settings["enums"]; custom?: string } {
  const [type, ...args] = attributes.get("JsonConverter")?.map(({ value }) => value) ?? [];
  const name = lastWord(type ?? argumentOf(attributes, "JsonProperty", "ItemConverterType"));
  return name === "StringEnumConverter"
    ? { enums: enumStyleIn(args.map(({ text }) => text).join()) }
    : { custom: name };
}

/** What two flags joined by `|` come to. */
const BOTH: Record<string, string> = {
  Ignore: "IgnoreAndPopulate",
  Populate: "IgnoreAndPopulate",
  Objects: "All",
  Arrays: "All",
};

export function optionIn<Option extends string | undefined>(node: Node | undefined): Option {
  const word = lastWord(node) ?? "";
  return (node && lowerFirst(node.text.includes("|") ? (BOTH[word] ?? word) : word)) as Option;
}

/** The settings that a member's attributes, or its class's, override. */
export function optionsIn(own: Attributes, owner: Attributes): Partial<MemberEntry> {
  const property = (name: string): Node | undefined => argumentOf(own, "JsonProperty", name);
  const isSet = (name: string, to: string): boolean => argumentOf(own, "DataMember", name)?.text === to;
  const required = optionIn<MemberEntry["required"] | "default">(
    property("Required") ?? argumentOf(owner, "JsonObject", "ItemRequired"),
  );
  const creation = optionIn<MemberEntry["creation"] | "auto">(property("ObjectCreationHandling"));
  return {
    required: own.has("JsonRequired")
      ? "always"
      : isSet("IsRequired", "true")
        ? "allowNull"
        : required === "default"
          ? undefined
          : required,
    nulls: optionIn<MemberEntry["nulls"]>(
      property("NullValueHandling") ?? argumentOf(owner, "JsonObject", "ItemNullValueHandling"),
    ),
    defaults: isSet("EmitDefaultValue", "false")
      ? "ignore"
      : optionIn<MemberEntry["defaults"]>(property("DefaultValueHandling")),
    creation: creation === "auto" ? "reuse" : creation,
    typeNames: optionIn<MemberEntry["typeNames"]>(
      property("TypeNameHandling") ?? argumentOf(owner, "JsonObject", "ItemTypeNameHandling"),
    ),
    itemTypeNames: optionIn<MemberEntry["itemTypeNames"]>(property("ItemTypeNameHandling")),
  };
}

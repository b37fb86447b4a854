import { checkRange } from "../../../readable/scalars";
import type { Rules } from "../../../value/rules";
import { BUILT_IN_TYPES, classIn, INT64, INVALID, RECORDS } from "../../../value/type";
import { floatValue } from "../../../value/value";
import { JsonDocument, type Meaning } from "../../json/document";
import { startOf } from "../../start";
import type { Syntax } from "../../syntax";
import { godotDialect, godotJson } from "../json";
import { admitGodotFloat, admitGodotText } from "../scalars";
import { refuseType, scriptAsPath } from "../variant-rules";
import { nativeClosings } from "./closings";
import { native } from "./notation";
import { readNative } from "./read";
import { nativeSuspects } from "./suspects";

const rules: Rules = {
  types: [...BUILT_IN_TYPES.values()].filter((type) => type.kind !== "opaque"),
  numbersAlike: false,
  admit(value, parent, site) {
    const isComponent = parent?.packed || parent?.fields;
    if (value.type === RECORDS || value.type.reference) {
      return scriptAsPath(value, parent, site) ?? refuseType(value.type, "Godot's JSON", site);
    }
    if (value.kind === "text") return admitGodotText(value, site);
    if (value.kind === "int") return checkRange(value, INT64, site);
    if (value.kind === "opaque" && value.type !== INVALID && value.content.kind !== "null") {
      site.refuse(`Godot's JSON stores ${value.type.name} without any content`, `Write {"$${value.type.name}": null}`);
    }
    if (classIn(value.type)) {
      site.note("Godot loads null here unless the game allows objects in its saves.");
    }
    if (value.kind !== "float") return value;
    if (isComponent && Number.isNaN(value.value)) {
      site.note("Godot's JSON has no spelling for nan in this place; it will load as 0.0.");
      return floatValue(0);
    }
    return isComponent && parent.item?.float32 ? value : admitGodotFloat(value, site);
  },
  admitKey(key, site) {
    return this.admit(key, undefined, site);
  },
};

const meaning: Meaning = { notation: native, rules, read: readNative, suspects: nativeSuspects };

/** Inside any lists: a prefixed string, or an object with `args` or an engine type. */
const START =
  /^[\s[]*(?:(?:null|true|false),[\s[]*)*("(i|f|s|sn|np):|\{\s*"args"\s*:\s*\[\s*("(i|f|s|sn|np):|\{\s*"(args|type)"|[^"]*\],\s*"(elem_type|key_type|type"\s*:\s*"[A-Z]))|\{\s*"type"\s*:\s*"(Dictionary|Array)"\s*,\s*"(args|elem_type|key_type|value_type)")/;

/** `JSON.stringify(JSON.from_native(value))`. */
export const godotNative: Syntax = {
  title: "Godot from_native JSON",
  reader: godotJson.reader,
  marks: godotJson.marks,
  resembles: (bytes) => START.test(startOf(bytes)),
  parse: (bytes) => new JsonDocument(bytes, godotDialect, meaning),
  closings: nativeClosings,
};

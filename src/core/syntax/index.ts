import { godot3Bytes, godot3StoreVar, godotBytes, godotStoreVar } from "./godot/binary";
import { godotJson } from "./godot/json";
import { godotNative } from "./godot/native";
import { godotConfig } from "./godot/sections/config";
import { godotResource } from "./godot/sections/resource";
import { godotText } from "./godot/text";
import { linesOf } from "./json/lines";
import { standardJson } from "./json/standard";
import type { Syntax } from "./syntax";
import { easySave } from "./unity/easy-save";
import { jsonUtility } from "./unity/json-utility";
import { newtonsoftJson } from "./unity/newtonsoft";

/** Every syntax, by the name that profiles use, from the most specific to the least: detection tries them in order. */
export const SYNTAXES = {
  "godot-store-var": godotStoreVar,
  "godot3-store-var": godot3StoreVar,
  "godot-bytes": godotBytes,
  "godot3-bytes": godot3Bytes,
  "godot-resource": godotResource,
  "godot-config": godotConfig,
  "easy-save": easySave,
  "godot-text": godotText,
  "godot-json-lines": linesOf(godotJson),
  "json-lines": linesOf(standardJson),
  "godot-native": godotNative,
  newtonsoft: newtonsoftJson,
  "json-utility": jsonUtility,
  "godot-json": godotJson,
  json: standardJson,
} as const satisfies Record<string, Syntax>;

export type SyntaxName = keyof typeof SYNTAXES;

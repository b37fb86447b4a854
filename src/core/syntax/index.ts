import { godotJson } from "./godot/json";
import { godotNative } from "./godot/native";
import { standardJson } from "./json/standard";
import type { Syntax } from "./syntax";
import { newtonsoftJson } from "./unity/newtonsoft";

/** Every syntax, by the name that profiles use. */
export const SYNTAXES = {
  json: standardJson,
  "godot-json": godotJson,
  "godot-native": godotNative,
  newtonsoft: newtonsoftJson,
} as const satisfies Record<string, Syntax>;

export type SyntaxName = keyof typeof SYNTAXES;

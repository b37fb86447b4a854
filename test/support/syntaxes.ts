import { unwrapMarkedText } from "../../src/core/layers/byte-order-mark";
import { attempt, SaveError } from "../../src/core/problem";
import { SYNTAXES } from "../../src/core/syntax";
import { godotManifest, godotSave, unityManifest, unitySave } from "./corpus";
import { check, open } from "./saves";

const options = (syntax) => ({ entry: { files: ["*"], syntax, layers: [], embedded: [], checksum: null } });
export const openIn = (syntax, content) => open(content, options(syntax));
export const checkIn = (syntax, content) => check(content, options(syntax));

/** The first syntax that the bytes resemble and that reads them; else the first that they resemble. */
export function syntaxOf(content) {
  const bytes = unwrapMarkedText(Buffer.from(content))?.inner ?? Buffer.from(content);
  const names = Object.keys(SYNTAXES).filter((name) => SYNTAXES[name].resembles(bytes));
  return names.find((name) => !(attempt(() => SYNTAXES[name].parse(bytes)) instanceof SaveError)) ?? names[0];
}

/** Our syntax for each of the referees' formats that has no wrapper and no checksum. */
const SYNTAX_OF_FORMAT = {
  native: "godot-native",
  json: "godot-json",
  json_lines: "godot-json-lines",
  store_var: "godot-store-var",
  store_vars: "godot-store-var",
  bytes: "godot-bytes",
  text: "godot-text",
  config: "godot-config",
  "godot3+json": "godot-json",
  "godot3+store_var": "godot3-store-var",
  "godot3+store_vars": "godot3-store-var",
  "godot3+text": "godot-text",
  "godot3+config": "godot-config",
  es3: "easy-save",
  typed: "newtonsoft",
  "typed-all": "newtonsoft",
  refs: "newtonsoft",
  jsonutility: "json-utility",
};

const bare = (manifest, read) =>
  manifest
    .filter(({ format }) => format in SYNTAX_OF_FORMAT)
    .map((listed) => ({ ...listed, syntax: SYNTAX_OF_FORMAT[listed.format], bytes: read(listed.file) }));
export const bareGodotSaves = bare(godotManifest, godotSave);
export const bareUnitySaves = bare(unityManifest, unitySave);
export const bareSaves = [...bareGodotSaves, ...bareUnitySaves];

/** Little-endian 32-bit words, and strings as their padded bytes. */
export const words = (...parts) =>
  Buffer.concat(
    parts.map((part) =>
      typeof part === "number"
        ? Buffer.from(new Uint32Array([part]).buffer)
        : Buffer.concat([Buffer.from(part)], Math.ceil(Buffer.from(part).length / 4) * 4),
    ),
  );
/** A value after its length, as `store_var` writes it. */
export const record = (value) => words(value.length, value);

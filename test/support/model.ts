import { createHmac } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unwrapMarkedText } from "../../src/core/layers/byte-order-mark";
import { edit, MODEL_RULES } from "../../src/core/model/edit";
import { formatModel } from "../../src/core/model/file";
import { learn } from "../../src/core/model/learn";
import { parseModel } from "../../src/core/model/model";
import { withMember } from "../../src/core/model/text";
import { applyPatch } from "../../src/core/patch/apply";
import { parsePatch } from "../../src/core/patch/operation";
import { parsePath, valueAt } from "../../src/core/patch/path";
import { parseJson } from "../../src/core/readable/parse";
import { newtonsoftJson } from "../../src/core/syntax/unity/newtonsoft";
import { textValue } from "../../src/core/value/value";
import { REFERENCE, ROOT, UNITY_KEY } from "./corpus";

export const loadWasm = (file) => readFile(join(ROOT, "node_modules/@vscode/tree-sitter-wasm/wasm", file));

export function sourcesOf(game) {
  const folder = join(REFERENCE, "games", game, "src");
  return readdirSync(folder).map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
}

export function parse(content) {
  const bytes = Buffer.from(content);
  return newtonsoftJson.parse(unwrapMarkedText(bytes)?.inner ?? bytes);
}

export const hmac = (text, key = UNITY_KEY) => createHmac("sha256", key).update(text).digest("base64");

export function goodSave(content, checksumAt) {
  const { root } = parse(content);
  return { root, verifies: checksumAt && ((text) => hmac(text) === valueAt(root, checksumAt)?.text) };
}

/** Learns a model, and takes it through the text of its file. */
export async function learned(sources, contents, options = {}) {
  const saves = contents.map((content) => goodSave(content, options.checksumAt));
  const result = await learn({ sources, loadWasm, saves, ...options });
  return { ...result, model: parseModel(JSON.parse(formatModel(result.file))) };
}

/** The tree after a patch given as text, with values taken as they are typed. */
export const patched = (root, patch) =>
  applyPatch(root, { rules: MODEL_RULES }, parsePatch(parseJson(patch)), { retype: true }).root;

/** `typed` is JSON text, or null to remove. */
export function typedAt(root, pointer, typed) {
  const op = typed === null ? "remove" : valueAt(root, parsePath(pointer)) ? "replace" : "add";
  return patched(root, `[{"op": "${op}", "path": ${JSON.stringify(pointer)}, "value": ${typed}}]`);
}

/** The result of an edit, with the bytes of the signed file unless it was refused. */
export function signedEdit(game, hashed, parsed, after) {
  const result = edit(game, parsed.root, after);
  if (result.refusals.length) return result;
  const checksum = textValue(hmac(result.reloaded.text(hashed)));
  return { ...result, bytes: parsed.write(withMember(result.root, hashed.blank.at, checksum)) };
}

/** The text of the token at a path, as it is spelled. */
export function tokenAt(content, pointer) {
  const origin = valueAt(parse(content).root, parsePath(pointer))?.origin;
  return origin ? origin.bytes.toString("utf8", origin.start, origin.end) : null;
}

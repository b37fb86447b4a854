import { spawnSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unwrapMarkedText } from "../../src/core/layers/byte-order-mark";
import { MODEL_RULES } from "../../src/core/model/edit";
import { formatModel } from "../../src/core/model/file";
import { learn } from "../../src/core/model/learn";
import { parseModel } from "../../src/core/model/model";
import { applyPatch } from "../../src/core/patch/apply";
import { parsePatch } from "../../src/core/patch/operation";
import { parsePath, valueAt } from "../../src/core/patch/path";
import { attempt, SaveError } from "../../src/core/problem";
import { parseJson } from "../../src/core/readable/parse";
import { newtonsoftJson } from "../../src/core/syntax/unity/newtonsoft";
import { loadProfile } from "../../src/disk/profiles";
import { CLI } from "./cli";
import { REFERENCE, ROOT, UNITY_KEY, unitySave } from "./corpus";
import { patch } from "./saves";
import { makeFolder } from "./scratch";

export const loadWasm = (file) => readFile(join(ROOT, "node_modules/@vscode/tree-sitter-wasm/wasm", file));

export function sourcesOf(game) {
  const folder = join(REFERENCE, "games", game, "src");
  return readdirSync(folder).map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
}

export function parse(content) {
  const bytes = Buffer.from(content);
  return newtonsoftJson.parse(unwrapMarkedText(bytes)?.inner ?? bytes);
}

const hmac = (text, key = UNITY_KEY) => createHmac("sha256", key).update(text).digest("base64");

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
function patchFor(root, pointer, typed) {
  const op = typed === null ? "remove" : valueAt(root, parsePath(pointer)) ? "replace" : "add";
  return `[{"op": "${op}", "path": ${JSON.stringify(pointer)}, "value": ${typed}}]`;
}

export const typedAt = (root, pointer, typed) => patched(root, patchFor(root, pointer, typed));

/** Runs `init` on the source of a reference game, and gives the options that open its saves, and what it printed. */
export async function setUp(game, saves, { args = [], files = {} } = {}) {
  const folder = makeFolder({ ...files, ...saves });
  try {
    const source = join(REFERENCE, "games", game, "src");
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [CLI, "init", ...Object.keys(saves), "--source", source, ...args],
      {
        cwd: folder.root,
        env: { ...process.env, SAVEWRIGHT_KEY: UNITY_KEY, SAVEWRIGHT_HOME: folder.path("home") },
        encoding: "utf8",
      },
    );
    if (status !== 0) throw new Error(stdout + stderr);
    const [entry] = (await loadProfile(folder.path("savewright.json"))).saves;
    return { options: { entry, key: UNITY_KEY }, game: entry.model.classes.game, stdout };
  } finally {
    folder.remove();
  }
}

const registry = {
  entities: "/Entities",
  id: "Id",
  models: "Models",
  type: "Type",
  data: "Data",
  changedOnly: "/ChangedOnly",
  classes: { health: "HealthModel", body: "BodyModel", bag: "BagModel", door: "DoorModel", note: "NoteModel" },
  initial: "initial.json",
};
export const REGISTRY_FILES = {
  "savewright.json": JSON.stringify({ saves: [{ files: ["*"], registry }] }, null, 2),
  "initial.json": unitySave("registry/initial.json"),
};

/** The draft after typing at a path, or the `refusal` if the game could not read it. */
export function typeInto(save, pointer, typed) {
  const draft = attempt(() => patch(save, patchFor(save.root, pointer, typed)));
  return draft instanceof SaveError ? { refusal: draft } : draft;
}

/** The text of the token at a path, as it is spelled. */
export function tokenAt(content, pointer) {
  const origin = valueAt(parse(content).root, parsePath(pointer))?.origin;
  return origin ? origin.bytes.toString("utf8", origin.start, origin.end) : null;
}

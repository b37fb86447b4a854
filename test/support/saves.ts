import { createHash } from "node:crypto";
import { applyPatch } from "../../src/core/patch/apply";
import { parsePatch } from "../../src/core/patch/operation";
import { locate, parsePath } from "../../src/core/patch/path";
import { parseProfile } from "../../src/core/profile/parse";
import { formatJson, inlineJson } from "../../src/core/readable/format";
import { parseJson } from "../../src/core/readable/parse";
import { toJson } from "../../src/core/readable/to-json";
import { diagnose, fullReport } from "../../src/core/recovery/diagnose";
import { encodeLike } from "../../src/core/save/edit";
import { examine, openSave } from "../../src/core/save/open";
import { draftOf } from "../../src/core/save/write";
import { parseLargeJson } from "../../src/core/syntax/json/typed";

export const entryOf = (profile) => parseProfile(Buffer.from(profile), "savewright.json").saves[0];
export const open = (content, options = {}) => openSave(Buffer.from(content), options);
export const decode = (save) => formatJson(toJson(save.root));
/** The readable JSON at a path, on one line. */
export const get = (save, pointer = "") => inlineJson(toJson(locate(save.root, parsePath(pointer)).value));

export async function diagnosed(content, options = {}) {
  const bytes = Buffer.from(content);
  return diagnose(bytes, await examine(bytes, options), options);
}

/** What `check` says. */
export const check = async (content, options = {}) => fullReport(await diagnosed(content, options));

/** Applies a patch given as text, so that number spelling survives, and signs the result. */
export const patch = (save, text, options = {}) =>
  signed(save, applyPatch(save.root, save.document.scope, parsePatch(parseJson(text)), options));

function signed(save, { root, notes }) {
  const draft = draftOf(save, root);
  return {
    ...draft,
    notes: [...notes, ...(draft.notes ?? [])],
    bytes: draft.save.bytes,
    text: draft.save.bytes.toString(),
  };
}

const operation =
  (op) =>
  (save, pointer, json, options = {}) =>
    patch(save, `[{"op": "${op}", "path": ${JSON.stringify(pointer)}, "value": ${json}}]`, options);
export const set = operation("replace");
export const add = operation("add");
export const encode = (json, like, retype = false) => signed(like, encodeLike(parseLargeJson(json), like, retype));

/** A signed envelope around `body`, which is from_native text. */
export function envelope(body, version = 3) {
  return JSON.stringify({ body, sha256: createHash("sha256").update(body).digest("hex"), version });
}

/** An envelope whose body is the given readable JSON. */
export async function envelopeOf(readable) {
  return set(await open(envelope('{"args":[],"type":"Dictionary"}')), "/body", readable).reopened;
}

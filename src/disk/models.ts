import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "jsonc-parser";
import { Document } from "../core/document/document";
import { Classes } from "../core/model/classes";
import { changedSources } from "../core/model/fingerprint";
import { type Model, parseModel } from "../core/model/model";
import { parsePath } from "../core/patch/path";
import { about } from "../core/problem";
import type { ProfileEntry } from "../core/profile/format";
import { parseJson, typedText } from "../core/readable/parse";
import { csharpSources } from "./project-files";
import { readBytes } from "./read";

/** Long enough for a folder of saves, and short enough for an editor that stays open while the source changes. */
const RECHECK_MILLISECONDS = 5000;

const fromFile = <Content>(file: string, parse: (bytes: Buffer) => Content): Content =>
  about(file, () => parse(readBytes(file)));

export function readModel(file: string): Model {
  return fromFile(file, (bytes) => {
    const text = typedText(bytes);
    parseJson(text);
    return parseModel(parse(text, [], { allowTrailingComma: true }));
  });
}

/** Reads the model and the initial state that an entry names. `folder` is the profile's. */
export function attachModel({ model: spec, registry }: ProfileEntry, folder: string): void {
  if (registry?.initial)
    registry.initialState = fromFile(
      resolve(folder, registry.initial),
      (bytes) => new Document(bytes, { syntax: "newtonsoft" }).root,
    );
  if (!spec) return;
  const model = readModel(resolve(folder, spec.file));
  spec.classes = new Classes({ model, runtime: spec.runtime ?? "mono" }, parsePath(spec.at ?? ""));
  const source = spec.source && resolve(folder, spec.source);
  let checked: { time: number; files: string[] } | undefined;
  spec.changedSources = () => {
    if (!checked || Date.now() - checked.time > RECHECK_MILLISECONDS) {
      const sources = source && existsSync(source) ? csharpSources(source) : [];
      // A tester has the profile and the model, but no source.
      checked = { files: sources.length ? changedSources(model.file, sources) : [], time: Date.now() };
    }
    return checked.files;
  };
}

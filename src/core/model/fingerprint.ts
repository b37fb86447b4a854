import { headingsIn } from "./csharp/project";
import { hashOfCode, type Source, withoutComments } from "./csharp/text";
import type { ModelFile } from "./file";

/** Whether the file declares one of the model's types, or a subclass of one. */
function concerns({ types }: Pick<ModelFile, "types">): (source: Source) => boolean {
  const names = new Set(Object.keys(types).map((name) => name.replace(/<.*/, "").replace(/.*\./, "")));
  return ({ text }) =>
    headingsIn(withoutComments(text)).some(({ name, bases }) => [name, ...bases].some((each) => names.has(each)));
}

export function fingerprintOf(
  sources: readonly Source[],
  types: ModelFile["types"],
  consulted: ReadonlySet<string>,
): ModelFile["fingerprint"] {
  const isConcerned = concerns({ types });
  const relevant = sources.filter((source) => consulted.has(source.path) || isConcerned(source));
  return Object.fromEntries(relevant.map((source) => [source.path, hashOfCode(source.text)]).sort());
}

/** The paths of the files that have changed, gone or appeared in a way that may matter to the model. Parses nothing. */
export function changedSources(file: ModelFile, sources: readonly Source[]): string[] {
  const now = fingerprintOf(sources, file.types, new Set(Object.keys(file.fingerprint)));
  // A stored hash may lack its second part.
  return Object.keys({ ...file.fingerprint, ...now }).filter(
    (path) => !now[path]?.startsWith(file.fingerprint[path] ?? "none"),
  );
}

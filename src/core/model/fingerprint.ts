import { headingsIn } from "./csharp/project";
import { gameCodeIn, hashOfCode, type Source, withoutComments, wordsIn } from "./csharp/text";
import type { ModelFile } from "./file";
import { settingsPaths } from "./learn/hints";

/** Whether the file declares one of the model's types, or a subclass of one. */
function concerns({ types }: Pick<ModelFile, "types">): (source: Source) => boolean {
  const names = new Set(Object.keys(types).map((name) => name.replace(/<.*/, "").replace(/.*\./, "")));
  return ({ text }) =>
    headingsIn(withoutComments(text)).some(({ name, bases }) => [name, ...bases].some((each) => names.has(each)));
}

export function fingerprintOf(
  sources: readonly Source[],
  { types, root }: Pick<ModelFile, "types" | "root">,
  consulted: Iterable<string>,
): ModelFile["fingerprint"] {
  const isConcerned = concerns({ types });
  const code = gameCodeIn(sources)
    .filter(({ text }) => text.includes("Json"))
    .map(({ path, text }) => ({ path, text: withoutComments(text) }));
  const paths = new Set([...consulted, ...settingsPaths(code, wordsIn(root).at(-1) ?? root)]);
  const relevant = sources.filter((source) => paths.has(source.path) || isConcerned(source));
  return Object.fromEntries(relevant.map((source) => [source.path, hashOfCode(source.text)]).sort());
}

/** The paths of the files that have changed, gone or appeared in a way that may matter to the model. Parses nothing. */
export function changedSources(file: ModelFile, sources: readonly Source[]): string[] {
  const now = fingerprintOf(sources, file, Object.keys(file.fingerprint));
  // A stored hash may lack its second part.
  return Object.keys({ ...file.fingerprint, ...now }).filter(
    (path) => !now[path]?.startsWith(file.fingerprint[path] ?? "none"),
  );
}

import type { Value } from "../../value/value";
import type { Constants } from "../csharp/constants";
import { serialisedMembers } from "../csharp/layout";
import { headingsIn, type Resolved } from "../csharp/project";
import { wordsIn } from "../csharp/text";
import { metadataOf, nameAt } from "../newtonsoft/metadata";

const [FILES_TRIED, CLASSES_TRIED] = [40, 4];
/** The same under every naming strategy. */
const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, "");

/** The types that the saves' top level most resembles, the likeliest first. */
export function rootCandidates(constants: Constants, roots: readonly Value[]): Resolved[] {
  const [first] = roots;
  const children =
    first.kind === "list" || first.kind === "dict" ? [...first.entries].slice(0, 20).map(({ value }) => value) : [];
  if (first.kind === "list") return classesLike(constants, children).map((type) => ({ name: "List", args: [type] }));
  const classes = classesLike(constants, roots);
  if (classes.length) return classes;
  return classesLike(constants, children).map((type) => ({
    name: "Dictionary",
    args: [{ name: "string", args: [] }, type],
  }));
}

function classesLike(constants: Constants, objects: readonly Value[]): Resolved[] {
  const { project } = constants;
  const names = new Set<string>();
  for (const object of objects) {
    if (object.kind !== "dict") continue;
    for (let index = metadataOf(object).length; index < object.entries.length; index++)
      names.add(plain(nameAt(object, index)));
  }
  const shared = (words: string[]): number => new Set(words.map(plain).filter((word) => names.has(word))).size;
  const declared = project.files
    .map(({ text }) => ({ text, score: shared([...new Set(wordsIn(text))]) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, FILES_TRIED)
    .flatMap(({ text }) => headingsIn(text).flatMap(({ name }) => project.declarationsNamed(name)));

  return [...new Set(declared)]
    .filter(({ kind }) => kind === "class" || kind === "struct")
    .flatMap((declaration) => {
      if (declaration.parameters.length === 0) return [project.typeOf(declaration)];
      // A generic envelope is tried with each list of arguments that the source gives it.
      const use = new RegExp(`\\b${declaration.name}<[^;(){}=]*?>(?!\\s*[:{])`, "g");
      const uses = new Set(project.files.flatMap(({ text }) => text.match(use) ?? []));
      return [...uses]
        .map((text) => project.resolveText(text, {}))
        .filter(({ args }) => args.every((arg) => arg.declaration || arg.args.length));
    })
    .flatMap((type) => {
      if (!type.declaration) return [];
      const body = constants.bodyOf({ ...type, declaration: type.declaration });
      const members = serialisedMembers(body, constants).map(({ jsonName, variable }) => jsonName ?? variable.name);
      const matched = shared(members);
      // Of classes that fit alike, a base comes before its subclasses.
      const score = matched / (names.size + members.length - matched) - body.lineage.length / 1e6;
      return 2 * matched > names.size ? [{ type, score }] : [];
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, CLASSES_TRIED)
    .map(({ type }) => type);
}

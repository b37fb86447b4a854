import { entitiesOf, modelsOf, type Part } from "../core/model/registry";
import { locate, parsePath } from "../core/patch/path";
import { about } from "../core/problem";
import { inlineJson } from "../core/readable/format";
import { pointerOf } from "../core/readable/place";
import { toJson } from "../core/readable/to-json";
import { draftAs, type Form, registryOf, resetTo, valueIn } from "../core/save/entities";
import type { Save } from "../core/save/save";
import { draftOf } from "../core/save/write";
import { sameValue } from "../core/value/equal";
import { type CommonOptions, EXIT, openFile } from "./context";
import { type EditOptions, writeChange } from "./edit";
import { printLine } from "./terminal";

export async function entities(file: string, pointer: string | undefined, options: CommonOptions): Promise<number> {
  const save = await openFile(file, options);
  for (const line of about(file, () => (pointer === undefined ? listing(save) : statesAt(save, pointer))))
    printLine(line);
  return EXIT.fine;
}

function listing(save: Save): string[] {
  const registry = registryOf(save);
  const line = (indent: string, { id = "(no id)", path, entry }: Part, ...more: string[]): string => {
    const initial = registry.initialState && (valueIn("initial", save, save.root, path) ?? "new");
    const state = initial === "new" ? initial : initial && (sameValue(initial, entry.value) ? "initial" : "changed");
    return indent + [id, ...more, state, pointerOf(path)].filter(Boolean).join("  ");
  };
  const classOf = ({ id = "" }: Part): string =>
    Object.hasOwn(registry.classes, id) ? registry.classes[id] : "(not registered)";
  return entitiesOf(registry, save.root).flatMap((entity) => [
    line("", entity),
    ...modelsOf(registry, entity).map((model) => line("  ", model, classOf(model))),
  ]);
}

function statesAt(save: Save, pointer: string): string[] {
  const { path, value } = locate(save.root, parsePath(pointer));
  const initial = valueIn("initial", save, save.root, path);
  return [`initial: ${initial ? inlineJson(toJson(initial)) : "(none)"}`, `saved: ${inlineJson(toJson(value))}`];
}

export async function reset(file: string, ids: string[], options: EditOptions): Promise<number> {
  const save = await openFile(file, options);
  const root = about(file, () =>
    ids.length
      ? ids.reduce((state, id) => resetTo("initial", save, state, id), save.root)
      : resetTo("initial", save, save.root),
  );
  return writeChange(file, save, () => draftOf(save, root), options);
}

export async function convert(file: string, options: EditOptions & { to: Form }): Promise<number> {
  const save = await openFile(file, options);
  return writeChange(file, save, () => draftAs(options.to, save), options);
}

import { entityAround, modelsOf } from "../core/model/registry";
import { type Path, startsWith } from "../core/patch/path";
import { printable } from "../core/readable/format";
import { valueIn } from "../core/save/entities";
import type { Save } from "../core/save/save";
import { sameValue } from "../core/value/equal";
import { isContainer, type Value } from "../core/value/value";
import { glance } from "./glance";
import type { Row } from "./view";

const GLANCE_LENGTH = 60;

/** A row inside an entity names what it belongs to, and has the value as it is initially and as it is saved. */
export function entityRow(row: Row, value: Value, path: Path, save: Save, root: Value): Row {
  const { registry } = save.format;
  const entity = registry && entityAround(registry, root, path);
  if (!registry || entity?.id === undefined) return row;
  const own = [entity, ...modelsOf(registry, entity)].find(
    (part) => part.path.length === path.length && startsWith(path, part.path),
  );
  const shown = (each: Value | undefined): string => (each ? glance(each, GLANCE_LENGTH) : "none");
  const initial = registry.initialState && valueIn("initial", save, root, path);
  const differs = registry.initialState && !(initial && sameValue(initial, value));
  const remark = own ? (initial ? "changed" : "new") : initial && !isContainer(value) && `initially ${shown(initial)}`;
  return {
    ...row,
    label: own?.id !== undefined && !own.entry.key ? printable(own.id) : row.label,
    hint: [differs && remark, row.hint].filter(Boolean).join(", ") || undefined,
    entity: {
      id: printable(entity.id),
      initial: registry.initialState && shown(initial),
      saved: shown(valueIn("saved", save, root, path)),
      current: shown(value),
    },
  };
}

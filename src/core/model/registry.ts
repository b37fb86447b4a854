import { type Path, parsePath, replacedAt, startsWith, valueAt } from "../patch/path";
import { type Problem, SaveError } from "../problem";
import { pointerOf } from "../readable/place";
import { entryName, preview } from "../readable/to-json";
import { nearest } from "../suggest";
import { sameValue } from "../value/equal";
import { boolValue, type Container, type Entry, isContainer, type Value, withEntries } from "../value/value";
import { withMember } from "./members";

/** Where a save made of component models keeps its parts. docs/registry.md describes each key. */
export interface Registry {
  entities: string;
  id?: string;
  models?: string;
  type?: string;
  data?: string;
  changedOnly?: string | true;
  classes: Record<string, string>;
}

/** An entity or a model. `id` is undefined if it lacks one. */
export interface Part {
  readonly id: string | undefined;
  readonly path: Path;
  readonly entry: Entry;
}

function partsOf(container: Value | undefined, path: Path, idMember: string | undefined): Part[] {
  if (!container || !isContainer(container)) return [];
  return [...container.entries].map((entry, index) => {
    const id = entry.key ?? (idMember === undefined ? undefined : valueAt(entry.value, [idMember]));
    return {
      id: id?.kind === "text" || id?.kind === "int" ? id.text : undefined,
      path: [...path, entryName(container, index)],
      entry,
    };
  });
}

const modelsPath = ({ models }: Registry): Path => (models === undefined ? [] : [models]);
const byId = (parts: readonly Part[]): Map<string | undefined, Part> => new Map(parts.map((part) => [part.id, part]));

interface Listing {
  registry: Registry;
  entities: Part[];
  withId: Map<string | undefined, Part>;
  /** By the last segment of each one's path. */
  named: Map<string | undefined, Part>;
}

/** Every row that is shown asks for them. */
const listings = new WeakMap<Value, Listing>();

function listingOf(registry: Registry, root: Value): Listing {
  const known = listings.get(root);
  if (known?.registry === registry) return known;
  const path = parsePath(registry.entities);
  const entities = partsOf(valueAt(root, path), path, registry.id);
  const named = new Map(entities.map((entity) => [entity.path.at(-1), entity]));
  const listing = { registry, entities, withId: byId(entities), named };
  listings.set(root, listing);
  return listing;
}

export const entitiesOf = (registry: Registry, root: Value): Part[] => listingOf(registry, root).entities;

/** The entity that `path` leads to or into. */
export function entityAround(registry: Registry, root: Value, path: Path): Part | undefined {
  const entity = listingOf(registry, root).named.get(path[parsePath(registry.entities).length]);
  return entity && startsWith(path, entity.path) ? entity : undefined;
}

/** An entity's models, each under its type id. */
export function modelsOf(registry: Registry, { entry, path }: Part): Part[] {
  return partsOf(valueAt(entry.value, modelsPath(registry)), [...path, ...modelsPath(registry)], registry.type);
}

/** `holder` with these entries in the container at `path`. Unchanged if it has just these already. */
function withParts(holder: Value, path: Path, entries: readonly Entry[]): Value {
  const container = valueAt(holder, path);
  if (!container || !isContainer(container)) {
    throw new SaveError(
      `there is no list or object at ${pointerOf(path) || "the top level"}`,
      "Check the registry's paths in the profile",
    );
  }
  const old = container.entries;
  const isSame = (entry: Entry, index: number): boolean =>
    sameValue(entry.value, old.at(index).value) && (!entry.key || sameValue(entry.key, old.keyAt(index) as Value));
  if (entries.length === old.length && entries.every(isSame)) return holder;
  // A slot is a position in the container that an entry came from, which may be another file's.
  return replacedAt(
    holder,
    path,
    withEntries(
      container,
      old.splice(
        0,
        old.length,
        entries.map(({ key, value }) => ({ key, value })),
      ),
    ) as Container,
  );
}

const withModels = (registry: Registry, { entry }: Part, models: readonly Part[]): Entry => ({
  key: entry.key,
  value: withParts(
    entry.value,
    modelsPath(registry),
    models.map((model) => model.entry),
  ),
});

const withEntities = (registry: Registry, root: Value, entries: readonly Entry[]): Value =>
  withParts(root, parsePath(registry.entities), entries);

function withFlag(registry: Registry, root: Value, wanted: boolean): Value {
  const { changedOnly } = registry;
  if (typeof changedOnly !== "string" || isChangedOnly(registry, root) === wanted) return root;
  // A game that leaves out defaults has no flag in a full save.
  return withMember(root, parsePath(changedOnly), boolValue(wanted));
}

export function isChangedOnly({ changedOnly }: Registry, root: Value): boolean {
  if (typeof changedOnly !== "string") return changedOnly === true;
  const flag = valueAt(root, parsePath(changedOnly));
  return flag?.kind === "bool" && flag.value;
}

/** The type ids that are not registered, and the ids that are missing or repeated. */
export function registryProblems(registry: Registry, root: Value): { unregistered: Problem[]; ids: Problem[] } {
  const problems = { unregistered: [] as Problem[], ids: [] as Problem[] };
  const check = (parts: Part[], what: string, idMember: string | undefined, isKnown: (id: string) => boolean): void => {
    const firsts = new Map<string, Part>();
    for (const part of parts) {
      const { id, entry } = part;
      const report = (severity: Problem["severity"], message: string, list = problems.ids): void => {
        const isMember = !entry.key && idMember !== undefined && valueAt(entry.value, [idMember]);
        list.push({ severity, message, path: pointerOf(isMember ? [...part.path, idMember] : part.path) });
      };
      const first = id === undefined ? undefined : firsts.get(id);
      if (id === undefined) report("error", `${preview(entry.value, 30)} has no ${what}. Give it one.`);
      else if (!isKnown(id)) {
        const known = Object.keys(registry.classes);
        const slip = nearest(id, known);
        report(
          "error",
          `The type id ${id} is not registered, so the game cannot read the file. ${slip ? `Did you mean ${slip}?` : `Use ${known.join(", ")}.`}`,
          problems.unregistered,
        );
      } else if (first)
        report(
          what === "type id" ? "warning" : "error",
          `The ${what} ${id} is also at ${pointerOf(first.path)}, so one hides the other. Keep one of them.`,
        );
      else firsts.set(id, part);
    }
  };
  const entities = entitiesOf(registry, root);
  check(entities, "entity id", registry.id, () => true);
  for (const entity of entities)
    check(modelsOf(registry, entity), "type id", registry.type, (id) => Object.hasOwn(registry.classes, id));
  return problems;
}

/** The state that the game has after loading `saved`: its whole models replace those of `initial`, by id and type. */
export function overlay(registry: Registry, initial: Value, saved: Value): Value {
  const merged = new Map<string | undefined, { entity: Part; models: Map<string | undefined, Part> }>();
  for (const entity of [...entitiesOf(registry, initial), ...entitiesOf(registry, saved)]) {
    const earlier = merged.get(entity.id)?.models.values() ?? [];
    merged.set(entity.id, { entity, models: byId([...earlier, ...modelsOf(registry, entity)]) });
  }
  return withEntities(
    registry,
    saved,
    [...merged.values()].map(({ entity, models }) => withModels(registry, entity, [...models.values()])),
  );
}

export function toFull(registry: Registry, initial: Value, saved: Value): Value {
  return withFlag(registry, overlay(registry, initial, saved), false);
}

/** `parts` in the order of `usual`, and then the ones that it lacks. */
function orderedLike(parts: readonly Part[], usual: readonly Part[]): Part[] {
  const ranks = new Map(usual.map(({ id }, index) => [id, index]));
  return parts.toSorted((a, b) => (ranks.get(a.id) ?? usual.length) - (ranks.get(b.id) ?? usual.length));
}

/**
 * Keeps the models of `current` that differ from `initial`. Given the `saved` file that it was laid out from, whatever
 * was not edited stays as it is there. Throws a SaveError if something of the initial state has been removed.
 */
export function toChangedOnly(registry: Registry, initial: Value, current: Value, saved?: Value): Value {
  const [starts, entities, stored] = [
    entitiesOf(registry, initial),
    entitiesOf(registry, current),
    saved ? entitiesOf(registry, saved) : [],
  ];
  const [startById, storedById] = [byId(starts), byId(stored)];
  const modelsIn = (entity: Part | undefined): Part[] => (entity ? modelsOf(registry, entity) : []);
  refuseRemoved(starts, entities, "entity", parsePath(registry.entities));
  const entries = orderedLike(entities, stored).flatMap((entity) => {
    const [start, old, models] = [startById.get(entity.id), storedById.get(entity.id), modelsIn(entity)];
    refuseRemoved(modelsIn(start), models, "model", entity.path);
    const isIn = (others: Part[], { id, entry }: Part): boolean =>
      others.some((other) => other.id === id && sameValue(other.entry.value, entry.value));
    const kept = orderedLike(models, modelsIn(old)).filter(
      (model) => !isIn(modelsIn(start), model) || isIn(modelsIn(old), model),
    );
    const entry = withModels(registry, entity, kept);
    const isInitial = start && sameValue(entry.value, withModels(registry, start, []).value, true);
    if (isInitial && !(old && modelsIn(old).length === 0)) return [];
    return [old && sameValue(old.entry.value, entry.value) ? old.entry : entry];
  });
  const root = withFlag(registry, withEntities(registry, current, entries), true);
  return saved && sameValue(root, saved) ? saved : root;
}

function refuseRemoved(initial: readonly Part[], current: readonly Part[], what: string, path: Path): void {
  const ids = byId(current);
  const removed = initial.find(({ id }) => !ids.has(id));
  if (!removed) return;
  throw new SaveError(
    `a changed-only save cannot say that the ${what} ${removed.id} is gone, since the initial state has it`,
    "Change its values instead",
    { path: pointerOf(path) },
  );
}

/**
 * Gives one entity of a full state, or all of them, the models that they have in `source`: the initial state, or the
 * overlay of what was saved. An entity that `source` lacks is removed.
 */
export function reset(registry: Registry, current: Value, source: Value, entityId?: string): Value {
  const [entities, sources] = [entitiesOf(registry, current), entitiesOf(registry, source)];
  if (entityId === undefined)
    return withEntities(
      registry,
      current,
      sources.map(({ entry }) => entry),
    );
  const replacement = sources.filter(({ id }) => id === entityId);
  const at = entities.findIndex(({ id }) => id === entityId);
  if (at < 0 && replacement.length === 0)
    throw new SaveError(`there is no entity ${entityId}`, "Check the id", { path: registry.entities });
  const parts = entities
    .filter(({ id }) => id !== entityId)
    .toSpliced(at < 0 ? entities.length : at, 0, ...replacement);
  return withEntities(
    registry,
    current,
    parts.map(({ entry }) => entry),
  );
}

/** The value in `other`, the initial or the saved state, that corresponds to the one at `path` in `current`. */
export function counterpartIn(registry: Registry, other: Value, current: Value, path: Path): Value | undefined {
  const entity = entityAround(registry, current, path);
  if (!entity) return valueAt(other, path);
  const twin = listingOf(registry, other).withId.get(entity.id);
  const model = modelsOf(registry, entity).find((part) => startsWith(path, part.path));
  const holder = twin && model ? modelsOf(registry, twin).findLast(({ id }) => id === model.id) : twin;
  return holder && valueAt(holder.entry.value, path.slice((model ?? entity).path.length));
}

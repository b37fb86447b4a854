import { isContainer, type Value } from "../../value/value";
import type { Model } from "../model";
import { actualShape, slotOf } from "../navigate";
import { metadataOf } from "../newtonsoft/metadata";
import type { PlainShape, Shape } from "../shape";

/** Enough of a long list or dictionary to see what kinds of things it holds. */
const SAMPLE = 500;

/** What the saves show without any types. */
export interface Marks {
  readonly typeNames: Set<string>;
  hasIds: boolean;
}

export function marksIn(roots: readonly Value[]): Marks {
  const marks: Marks = { typeNames: new Set(), hasIds: false };
  const visit = (value: Value): void => {
    if (!isContainer(value)) return;
    const { $type, $id } = metadataOf(value);
    if ($type !== undefined) marks.typeNames.add($type);
    marks.hasIds ||= $id !== undefined;
    for (let index = 0; index < Math.min(SAMPLE, value.entries.length); index++) visit(value.entries.at(index).value);
  };
  roots.forEach(visit);
  return marks;
}

export function assembliesIn({ typeNames }: Marks): Record<string, string> | undefined {
  const pairs = [...typeNames].flatMap((name) => {
    const [, collection, assembly] = /^System\.Collections\.\w+\.(\w+)`.*\], ([\w.]+)$/.exec(name) ?? [];
    return collection ? [[collection, assembly]] : [];
  });
  return pairs.length ? Object.fromEntries(pairs) : undefined;
}

/** Calls `visit` with a sample of a save's values, each with its shape. */
export function survey(
  model: Model,
  value: Value,
  visit: (shape: PlainShape, value: Value) => void,
  declared: Shape = model.root,
): void {
  const shape = actualShape(model, declared, value);
  visit(shape, value);
  if (!isContainer(value) || shape.kind === "token") return;
  for (let index = 0; index < Math.min(SAMPLE, value.entries.length); index++) {
    const slot = slotOf(shape, value, index);
    if (slot) survey(model, value.entries.at(index).value, visit, slot.shape);
  }
}

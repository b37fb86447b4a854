import type { Value } from "../../value/value";
import type { Parts } from "../csharp/describe-class";
import type { ModelFile } from "../file";
import { nameAt } from "../newtonsoft/metadata";
import { type ClassShape, memberNamed } from "../shape";

/** The members of a partial class come in the order in which the compiler got its files, which only the saves show. */
export class PartOrder {
  /** For each class, the orders of members that its objects have. */
  private readonly seen = new Map<string, Set<string>>();

  constructor(private readonly classes: ReadonlyMap<string, readonly Parts[]>) {}

  note(shape: ClassShape, value: Value): void {
    if (!this.classes.has(shape.name) || value.kind !== "dict") return;
    const names = Array.from(
      { length: value.entries.length },
      (_, at) => memberNamed(shape, nameAt(value, at))?.entry.name,
    );
    this.seen.set(shape.name, (this.seen.get(shape.name) ?? new Set<string>()).add(names.join()));
  }

  applyTo({ types, unmodelled }: ModelFile): void {
    for (const [at, groups] of this.classes) {
      const orders = [...(this.seen.get(at) ?? [])].map((order) => order.split(","));
      const startIn = (order: string[], part: string[]): number => order.findIndex((name) => part.includes(name));
      const comesFirst = (a: string[], b: string[]): boolean =>
        orders.some((order) => startIn(order, a) >= 0 && startIn(order, a) < startIn(order, b));
      const entry = types[at];
      if (entry?.kind !== "class") continue;
      const { members } = entry;
      for (const parts of groups) {
        const ahead = (part: string[]): number => parts.filter((other) => comesFirst(other, part)).length;
        const shown = parts.filter((part) => orders.some((order) => startIn(order, part) >= 0));
        const sorted = shown.toSorted((a, b) => ahead(a) - ahead(b));
        const names = parts.flatMap((part) => (shown.includes(part) ? (sorted.shift() as string[]) : part));
        const start = members.findIndex(({ name }) => names.includes(name));
        members.splice(start, names.length, ...names.flatMap((each) => members.filter(({ name }) => name === each)));
        const isPlaced = (part: string[]): boolean =>
          shown.includes(part) &&
          shown.every((other) => other === part || comesFirst(part, other) !== comesFirst(other, part));
        const involves = parts.filter((part) => !isPlaced(part)).flat();
        if (involves.length) unmodelled.push({ at, kind: "order", source: involves.join(", "), involves, rule: null });
      }
    }
  }
}

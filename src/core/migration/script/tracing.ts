import type { EditSite } from "../../readable/place";
import { sameValue } from "../../value/equal";
import type { Container } from "../../value/value";
import type { Answer, Made, MadeDict, MadeList, Read, Scalar } from "./guest";
import { type Held, identityOf, type Lent, scalarOf } from "./lent";

/**
 * JavaScript has one kind of number and one of string, so in `{ hp: hero.health }` a `100.0` arrives as `100`.
 * This finds the value that the script had read, and with it the type.
 */
export class Tracing {
  private readonly reads = new Map<string, Held[]>();
  readonly literals: Set<string>;
  /** How often each scalar was asked about, in this round and the one before. */
  private uses = new Map<string, number>();
  private totals = new Map<string, number>();
  /** Equal values of different types were read, so a second round, which knows the totals, may do better. */
  isInDoubt = false;
  /** Otherwise a NaN comes from computing with a name that the save lacks. */
  readonly mayMeanNaN: boolean;

  constructor(
    private readonly lent: Lent,
    private readonly unsorted: Answer["reads"],
    source: string,
  ) {
    const spelled = source.match(/\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|'[^'\n]*'|(?<![\w.[])-?\d+(?![\w.])/g);
    this.mayMeanNaN = lent.hasLentNaN || /\bNaN\b/.test(source);
    this.literals = new Set(spelled?.map((literal) => literal.replaceAll("'", '"')));
  }

  startAgain(): void {
    [this.totals, this.uses] = [this.uses, new Map()];
  }

  /** `isGone` says whether a value has left its old place, as one does that is renamed. */
  sourceOf(scalar: Scalar, site: EditSite, isGone: (held: Held) => boolean): Held | undefined {
    const unsorted = this.unsorted.splice(0);
    for (let at = 0; at < unsorted.length; at += 2) {
      const held = this.lent.child(unsorted.slice(at, at + 2) as Read);
      const known = identityOf(scalarOf(held.value));
      if (!this.reads.get(known)?.push(held)) this.reads.set(known, [held]);
    }
    const identity = identityOf(scalar);
    const all = this.reads.get(identity) ?? [];
    const order = this.uses.get(identity) ?? 0;
    this.uses.set(identity, order + 1);
    const likely = all[Math.min(order, all.length - 1)];
    if (!likely && !this.literals.has(identity) && this.lent.listedFloats.has(scalar))
      site.note(
        `${identity} is stored as an int, though a list that the script read has it as a float. Use float() or typed().`,
      );
    // The 0 of `silver: 0` is the script's own, whatever else in the save happens to be 0.0.
    if (!likely || (this.literals.has(identity) && !isGone(likely))) return undefined;
    if (this.agree(identity, all) || this.totals.get(identity) === all.length) return likely;
    this.isInDoubt = true;
    site.note(`The script read ${identity} with more than one type, so it is stored plainly. Use float() or typed().`);
    return undefined;
  }

  private readonly agreements = new Map<string, boolean>();

  private agree(identity: string, all: Held[]): boolean {
    const agree = this.agreements.get(identity) ?? all.every(({ value }) => value.type.name === all[0].value.type.name);
    this.agreements.set(identity, agree);
    return agree;
  }
}

export const isScalar = (made: Made): made is Scalar =>
  made === null || typeof made !== "object" || "int" in made || "float" in made;

/** After `times.map((time) => ({ time }))`: a member that in every item equals the item of `origin` was assigned from it. */
export function withMappedItems({ items, origins }: MadeList, { entries }: Container, tracing: Tracing): Made[] {
  const isDict = (made: Made): made is MadeDict => !isScalar(made) && "members" in made;
  if (items.length !== entries.length || !items.length || !items.every(isDict)) return items;
  const holdsItem = (name: string, { members }: MadeDict, index: number): boolean =>
    members.some(
      ([each, made]) =>
        each === name && isScalar(made) && identityOf(made) === identityOf(scalarOf(entries.valueAt(index))),
    );
  const names = items[0].members
    .map(([name]) => name)
    .filter((name) => items.every((item, index) => holdsItem(name, item, index)));
  // In a list of zeros, the 0 of `tries: 0` equals every item too.
  const mayBeSpelled = (): boolean =>
    [...entries].every(
      ({ value }) => tracing.literals.has(identityOf(scalarOf(value))) && sameValue(value, entries.valueAt(0)),
    );
  if (!names.length || mayBeSpelled()) return items;
  return items.map((item, index) => ({
    ...item,
    members: item.members.map(([name, made]) => [
      name,
      names.includes(name) ? { assigned: made as Scalar, from: [origins[0], String(index)] } : made,
    ]),
  }));
}

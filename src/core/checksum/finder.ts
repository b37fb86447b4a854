import { isDeepStrictEqual } from "node:util";
import { coveragesFor } from "./coverage";
import { hashOf, spell } from "./digest";
import { type Lookalike, lookalikesOf } from "./lookalike";
import { methodsFor } from "./methods";
import { readingsFor } from "./readings";
import { fitTogether, isReserialised, loadsAsFloats, type Method, partsOf, type Recipe } from "./recipe";
import type { Surroundings } from "./slot";
import { slotFor } from "./slots";

/** Work is counted in bytes hashed, not in time, so that a save gets the same answer on every machine. */
export class Effort {
  constructor(private left: number) {}

  spend(bytes: number): void {
    this.left -= bytes;
  }

  get isSpent(): boolean {
    return this.left <= 0;
  }
}

/** About half a second, and a sliver of that for values that only happen to look like a digest. */
const [FULL_EFFORT, SLIGHT_EFFORT] = [150e6, 4e6];
/** In bytes hashed: each hash and each reading, and each byte that is laid out again or written from its values. */
const COST = { hash: 2000, reading: 40_000, relayout: 8, stringify: 60 };
/** A large save still gets the likeliest readings. */
const MIN_PASSES = 30;

export function effortFor({ document }: Surroundings, share = 1): Effort {
  return new Effort(share * Math.max(FULL_EFFORT, MIN_PASSES * document.content.bytes.length));
}

/** The recipe under which the save verifies, if there is one among those that games commonly use. */
export function findRecipe(
  around: Surroundings,
  key: string | undefined,
  effort: Effort,
  lookalikes = lookalikesOf(around),
): Recipe | undefined {
  const suspects = lookalikes.filter(({ suspect }) => suspect);
  // Even one pass over a large save is too much to spend on what is probably an id or a time.
  const others = around.document.content.bytes.length < SLIGHT_EFFORT / 2 ? lookalikes.slice(suspects.length) : [];
  const [found] = explanations(suspects, around, key, effort);
  if (found || !others.length) return found;
  const [other] = explanations(others, around, key, new Effort(SLIGHT_EFFORT));
  return other;
}

/** Every other recipe that explains the digest at `recipe.at` as well as `recipe` does. */
export function rivalsOf(recipe: Recipe, around: Surroundings, key?: string): Recipe[] {
  const place = JSON.stringify(recipe.at);
  const { stored } = slotFor(recipe, around);
  const lookalikes = lookalikesOf(around).filter(({ at, text }) => text === stored && JSON.stringify(at) === place);
  const isSerialised = partsOf(recipe).some(isReserialised);
  const { covers: _covers, tentative: _tentative, ...method } = recipe;
  const sameBytes = explanations(lookalikes, around, key, effortFor(around), { covers: recipe.covers });
  const sameMethod = isSerialised ? explanations(lookalikes, around, key, new Effort(FULL_EFFORT / 3), { method }) : [];
  const isOther = (rival: Recipe): boolean => !isDeepStrictEqual(rival, { ...method, covers: recipe.covers });
  // Sorted keys with a point in every number are the engine's own doing, whatever else could have written them.
  const isLikely = (rival: Recipe): boolean => !loadsAsFloats(recipe) || loadsAsFloats(rival);
  return [...sameBytes, ...sameMethod].filter((rival) => isOther(rival) && isLikely(rival));
}

/** Takes each lookalike's first reading, then each one's second, so that no decoy uses up the effort. */
function* explanations(
  lookalikes: Lookalike[],
  around: Surroundings,
  key: string | undefined,
  effort: Effort,
  only: { covers?: Recipe["covers"]; method?: Method } = {},
): Generator<Recipe> {
  const size = around.document.content.bytes.length;
  const hashes = new WeakMap<Buffer, Map<string, Buffer>>();
  const hashed = (covered: Buffer, method: Method): Buffer => {
    const known = hashes.get(covered) ?? new Map<string, Buffer>();
    hashes.set(covered, known);
    const id = [method.algorithm, method.secret, method.keyForm, method.separator, method.encoding].join();
    if (!known.has(id)) {
      effort.spend(covered.length + COST.hash);
      known.set(id, hashOf(covered, method, key));
    }
    return known.get(id) as Buffer;
  };

  let searches = lookalikes.flatMap((lookalike) => {
    const methods = only.method ? [only.method] : methodsFor(lookalike, key);
    if (!methods.length) return [];
    const { subject } = slotFor({ ...methods[0], at: lookalike.at }, around);
    const readings = (only.covers ? [only.covers] : readingsFor(subject))[Symbol.iterator]();
    return [
      { lookalike, methods, subject, readings, last: Buffer.alloc(0) as Buffer, previous: [] as Recipe["covers"] },
    ];
  });
  while (searches.length) {
    const unfinished: typeof searches = [];
    for (const search of searches) {
      if (effort.isSpent) return;
      const { lookalike, methods, subject, readings } = search;
      const { value: covers, done } = readings.next();
      if (done) continue;
      unfinished.push(search);
      const fitting = methods.filter((method) => fitTogether({ ...method, covers }));
      if (!fitting.length) continue;
      const covered = coveragesFor({ covers }, subject)[0]?.bytesOf(subject);
      effort.spend(COST.reading + (covered ? size * costOfEachByte(covers, search.previous) : 0));
      search.previous = covers;
      if (!covered?.length) continue;
      if (!covered.equals(search.last)) search.last = covered;
      for (const method of fitting) {
        if (spell(hashed(search.last, method), method) === lookalike.text)
          yield { at: lookalike.at, ...method, covers };
      }
    }
    searches = unfinished;
  }
}

const STYLE_KEYS = ["serialiser", "layout", "sortKeys", "numbers", "fullPrecision"];

function costOfEachByte(covers: Recipe["covers"], previous: Recipe["covers"]): number {
  if (Array.isArray(covers) || !isReserialised(covers)) return 0;
  if (!covers.serialiser.startsWith("godot") && !covers.sortKeys) return COST.relayout;
  // Most of the text is kept from one reading to the next in the same style.
  const isKept = JSON.stringify(covers, STYLE_KEYS) === JSON.stringify(previous, STYLE_KEYS);
  return isKept && covers.serialiser !== "godot-value" ? 2 : COST.stringify;
}

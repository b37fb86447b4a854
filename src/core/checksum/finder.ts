import { coveragesFor } from "./coverage";
import { hashOf, spell } from "./digest";
import { type Lookalike, lookalikesOf } from "./lookalike";
import { methodsFor } from "./methods";
import { readingsFor } from "./readings";
import { isReserialised, type Method, partsOf, type Recipe } from "./recipe";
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

/** About half a second, and one fiftieth of that for values that only happen to look like a digest. */
const [FULL_EFFORT, SLIGHT_EFFORT] = [200e6, 4e6];
/** What a byte of serialising costs, and each call, in bytes hashed. */
const [SERIALISING, CALL] = [30, 2000];
/** A large save still gets the likeliest readings. */
const MIN_PASSES = 100;

export function fullEffort({ document }: Surroundings): Effort {
  return new Effort(Math.max(FULL_EFFORT, MIN_PASSES * document.content.bytes.length));
}

/** The recipe under which the save verifies, if there is one among those that games commonly use. */
export function findRecipe(around: Surroundings, key?: string, effort = fullEffort(around)): Recipe | undefined {
  const lookalikes = lookalikesOf(around);
  const suspects = lookalikes.filter(({ suspect }) => suspect);
  // Even one pass over a large save is too much to spend on what is probably an id or a time.
  const others = around.document.content.bytes.length < SLIGHT_EFFORT / 2 ? lookalikes.slice(suspects.length) : [];
  const [found] = explanations(suspects, around, key, effort);
  if (found || !others.length) return found;
  const [other] = explanations(others, around, key, new Effort(SLIGHT_EFFORT));
  return other;
}

/** Every recipe that explains the digest at `recipe.at` as well as `recipe` does. */
export function rivalsOf(recipe: Recipe, around: Surroundings, key?: string): Recipe[] {
  const place = JSON.stringify(recipe.at);
  const lookalikes = lookalikesOf(around).filter(({ at }) => JSON.stringify(at) === place);
  const isSerialised = partsOf(recipe).some(isReserialised);
  const { covers: _, ...method } = recipe;
  const sameBytes = explanations(lookalikes, around, key, fullEffort(around), { covers: recipe.covers });
  const sameMethod = isSerialised ? explanations(lookalikes, around, key, new Effort(FULL_EFFORT / 2), { method }) : [];
  return [...sameBytes, ...sameMethod];
}

/** Takes each lookalike's first reading, then each one's second, so that no decoy uses up the effort. */
function* explanations(
  lookalikes: Lookalike[],
  around: Surroundings,
  key: string | undefined,
  effort: Effort,
  only: { covers?: Recipe["covers"]; method?: Method } = {},
): Generator<Recipe> {
  const hashes = new WeakMap<Buffer, Map<string, Buffer>>();
  const hashed = (covered: Buffer, method: Method): Buffer => {
    const known = hashes.get(covered) ?? new Map<string, Buffer>();
    hashes.set(covered, known);
    const id = [method.algorithm, method.secret, method.keyForm, method.separator, method.encoding].join();
    if (!known.has(id)) {
      effort.spend(covered.length + CALL);
      known.set(id, hashOf(covered, method, key));
    }
    return known.get(id) as Buffer;
  };

  let searches = lookalikes.flatMap((lookalike) => {
    const methods = only.method ? [only.method] : methodsFor(lookalike, key);
    if (!methods.length) return [];
    const { subject } = slotFor({ ...methods[0], at: lookalike.at }, around);
    const readings = (only.covers ? [only.covers] : readingsFor(subject))[Symbol.iterator]();
    return [{ lookalike, methods, subject, readings, last: Buffer.alloc(0) as Buffer }];
  });
  while (searches.length) {
    const unfinished: typeof searches = [];
    for (const search of searches) {
      if (effort.isSpent) return;
      const { lookalike, methods, subject, readings } = search;
      const { value: covers, done } = readings.next();
      if (done) continue;
      unfinished.push(search);
      const covered = coveragesFor({ covers }, subject)[0]?.bytesOf(subject);
      effort.spend(CALL + (covered && partsOf({ covers }).some(isReserialised) ? SERIALISING * covered.length : 0));
      if (!covered?.length) continue;
      if (!covered.equals(search.last)) search.last = covered;
      for (const method of methods) {
        if (spell(hashed(search.last, method), method) === lookalike.text)
          yield { at: lookalike.at, ...method, covers };
      }
    }
    searches = unfinished;
  }
}

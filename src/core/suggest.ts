import { distance } from "fastest-levenshtein";

/** The candidate that `typed` is most likely a slip for, if any is within `tolerance` letters of it. */
export function nearest(typed: string, candidates: Iterable<string>, tolerance = 2): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(tolerance, typed.length >> 1) + 1;
  for (const candidate of candidates) {
    const apart = distance(typed.toLowerCase(), candidate.toLowerCase());
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

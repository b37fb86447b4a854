import { isJsonObject, type Json, listOf, memberOf, sameJson } from "./json";

const MAX_WEIGHED = 20_000;

/**
 * Whether readable JSON was decoded from some other save than `own`, and so was not typed over its values.
 * It was not if it carries the same digest, or if half of its members are still as `own` has them.
 */
export function isAnotherSave(json: Json, own: Json, digestPath: readonly string[] | undefined): boolean {
  const digestIn = (root: Json): Json | undefined => digestPath?.reduce<Json | undefined>(memberOf, root);
  const [carried, stored] = [digestIn(json), digestIn(own)];
  const isSigned = carried !== undefined && stored !== undefined;
  if (isSigned && sameJson(carried, stored)) return false;

  let [balance, weighed] = [0, 0];
  const weigh = (value: Json, counterpart: Json | undefined): void => {
    if (value === carried || weighed++ > MAX_WEIGHED) return;
    if (!isJsonObject(value) || !counterpart || !isJsonObject(counterpart)) {
      // Without a digest to say that it is another save, a changed value is taken for an edit.
      balance += counterpart !== undefined && (!isSigned || sameJson(value, counterpart)) ? 1 : -1;
      return;
    }
    const counterparts = new Map(listOf(counterpart.members));
    for (const [name, child] of listOf(value.members)) weigh(child, counterparts.get(name));
  };
  weigh(json, own);
  return balance < 0;
}

import { isJsonObject, itemAt, type Json, listOf, memberOf, sameJson } from "./json";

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
    let byName: Map<string, Json> | undefined;
    for (let index = 0; index < value.members.length && weighed <= MAX_WEIGHED; index++) {
      const [name, child] = itemAt(value.members, index);
      const inPlace = !byName && index < counterpart.members.length && itemAt(counterpart.members, index);
      if (!inPlace || inPlace[0] !== name) byName ??= new Map(listOf(counterpart.members));
      weigh(child, inPlace && !byName ? inPlace[1] : byName?.get(name));
    }
  };
  weigh(json, own);
  return balance < 0;
}

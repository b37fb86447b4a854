import { nearest } from "../suggest";
import type { Site } from "../value/rules";
import { BUILT_IN_TYPES, type Type, typeNamed } from "../value/type";
import { isJsonObject, itemAt, type Json } from "./json";
import { SPECIAL_KEY } from "./to-json";

const TAG = /^\$\w+(\[.*\])?$/s;
const TYPED_KEY = /^\$(\w+(?:\[.*?\])?)\((.*)\)$/s;
const DUPLICATE = /^\$Duplicate\((\d+), ?(.*)\)$/s;

export function knownType(name: string, site: Site): Type {
  const type = typeNamed(name);
  // Any other name in brackets is a class, so a slip in a built-in name would pass for one.
  const classes = [type?.item, type?.key].flatMap((element) => element?.className ?? []);
  const slip = (type ? classes : [name])
    .map((word) => nearest(word, BUILT_IN_TYPES.keys(), type ? 1 : 2))
    .find(Boolean);
  if (type && !slip) return type;
  return site.refuse(
    `there is no type called ${name}`,
    slip ? `Did you mean ${slip}?` : `For a key of that name, write "$String($${name})"`,
  );
}

/** Splits `{"$Vector2": [1, 2]}` into its type and content; undefined if `json` has no tag. */
export function tagOf(json: Json, site: Site): { type: Type; content: Json } | undefined {
  if (!isJsonObject(json) || json.members.length !== 1) return undefined;
  const [name, content] = itemAt(json.members, 0);
  return isTagName(name) ? { type: knownType(name.slice(1), site), content } : undefined;
}

export function isTagName(name: string): boolean {
  return SPECIAL_KEY.test(name) && !TYPED_KEY.test(name) && TAG.test(name);
}

/** Splits `$Vector2i(4, -2)` into its type and the text in brackets. */
export function typedKeyOf(name: string, site: Site): { type: Type; content: string } {
  const match = TYPED_KEY.exec(name);
  if (match) return { type: knownType(match[1], site), content: match[2] };
  return site.refuse(
    `the key ${name} looks like a tag, but a tag must be the only key of its object`,
    `For a key of that name, write "$String(${name})"`,
  );
}

/** Splits `$Duplicate(1, gold)` into which repeat it is, from 1, and the key's name. */
export function duplicateOf(name: string): { repeat: number; name: string } | undefined {
  const match = DUPLICATE.exec(name);
  return match ? { repeat: Number(match[1]), name: match[2] } : undefined;
}

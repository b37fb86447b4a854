import { BUILT_IN_TYPES } from "../value/type";

const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[+-]?\d+)?`;
const VECTOR = new RegExp(String.raw`^(\w*)\(\s*${NUMBER}(?:\s*,\s*${NUMBER}){1,3}\s*\)$`);
const PART = new RegExp(String.raw`(?<=[(,]\s*)${NUMBER}`, "g");

/** The components of a string such as `Vector2(520, 24)` or `(3.0, 4.0)`, which is how plain JSON holds a vector. */
export function componentsInText(text: string): { name: string; text: string }[] | undefined {
  const match = text.length < 200 ? VECTOR.exec(text) : null;
  if (!match) return undefined;
  const parts = text.match(PART) ?? [];
  const names = match[1] ? BUILT_IN_TYPES.get(match[1])?.fields : [..."xyzw"].slice(0, parts.length);
  return names?.length === parts.length ? parts.map((part, index) => ({ name: names[index], text: part })) : undefined;
}

/** `text` with one component replaced; undefined if `number` does not suit it. */
export function withComponent(text: string, index: number, number: string): string | undefined {
  const isWholeOnly = /^\w+i\(/.test(text);
  if (!new RegExp(`^${NUMBER}$`).test(number) || (isWholeOnly && !/^-?\d+$/.test(number))) return undefined;
  let seen = 0;
  return text.replace(PART, (old) =>
    seen++ !== index ? old : old.includes(".") && /^-?\d+$/.test(number) ? `${number}.0` : number,
  );
}

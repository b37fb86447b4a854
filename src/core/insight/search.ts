import { Place } from "../readable/place";
import { entryName } from "../readable/to-json";
import { BYTES } from "../value/type";
import { isContainer, type Value } from "../value/value";
import { PAUSE_EVERY } from "./slow";

/** The places whose key or value holds `query`, in any case. Yields undefined now and then, so that a caller can pause. */
export function* search(root: Value, query: string): Generator<Place | undefined> {
  const wanted = query.toLowerCase();
  const holds = (text: string): boolean => text.toLowerCase().includes(wanted);
  const couldBeNumber = /^[\d.e+-]+$|^-?(i|in|inf|n|na|nan)$/.test(wanted);
  const matches = (value: Value): boolean => {
    if (value.kind === "bool") return holds(String(value.value));
    if (value.kind === "null") return holds("null");
    return value.kind === "opaque" ? matches(value.content) : !isContainer(value) && holds(value.text);
  };
  const isWorthEntering = ({ type }: Value): boolean =>
    type !== BYTES && (couldBeNumber || !(type.packed || type.fields) || type.item?.kind === "text");

  if (!isContainer(root)) {
    if (matches(root)) yield Place.ROOT;
    return;
  }
  // A stack instead of recursion: each level of nested generators would slow every match below it.
  const open = [{ container: root, place: Place.ROOT, next: 0 }];
  for (let seen = 1; open.length; seen++) {
    const top = open[open.length - 1];
    const { container } = top;
    const index = top.next++;
    if (index === container.entries.length) {
      open.pop();
      continue;
    }
    const { key, value } = container.entries.at(index);
    const keyMatches = key && holds(key.kind === "text" ? key.text : entryName(container, index));
    if (keyMatches || matches(value)) yield top.place.child(container, index);
    else if (seen % PAUSE_EVERY === 0) yield undefined;
    if (isContainer(value) && isWorthEntering(value))
      open.push({ container: value, place: top.place.child(container, index), next: 0 });
  }
}

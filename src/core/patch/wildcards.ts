import { segmentFor, WILDCARD } from "../readable/place";
import { entryName } from "../readable/to-json";
import { isContainer, type Value } from "../value/value";
import { type Path, valueAt } from "./path";
/** Every way to fill the wildcards of `pattern` in `root`. One with nothing to range over stays a wildcard. */
export function* fillings(root: Value, pattern: Path, names: string[] = []): Generator<string[]> {
  const star = pattern.indexOf(WILDCARD);
  const container = star < 0 ? undefined : valueAt(root, pattern.slice(0, star));
  if (!container || !isContainer(container)) {
    yield names;
    return;
  }
  for (let index = 0; index < container.entries.length; index++) {
    const name = segmentFor(entryName(container, index));
    yield* fillings(root, pattern.with(star, name), [...names, name]);
  }
}

export function filled(pattern: Path, names: readonly string[]): Path {
  let used = 0;
  return pattern.map((segment) => (segment === WILDCARD ? (names[used++] ?? segment) : segment));
}

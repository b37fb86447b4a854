import { type Document, HeldText, type Structure, stringContent, stringsOf } from "../document/document";
import type { LayerContext } from "../layers/layer";
import { type Path, replacedAt, valueAt } from "../patch/path";
import { attempt, SaveError } from "../problem";
import { pointerOf, segmentFor } from "../readable/place";
import { entryName } from "../readable/to-json";
import { closeBrackets } from "../syntax/brackets";
import type { Parsed } from "../syntax/syntax";
import { isContainer, type Value } from "../value/value";
import { insideLayers } from "./unwrapped";

/** What is left of a file that was cut short, closed so that it can be read again. Any digest in it is stale. */
export interface Remains {
  bytes: Buffer;
  /** The innermost container that had not ended at the cut. So had none above it. */
  open: Path;
  /** Containers whose type was cut off. */
  guessed: Path[];
  /** The last value is a number, of which digits may be missing. */
  endsInNumber: boolean;
}

/** Each attempt reads the whole file, and the first few nearly always do. */
const MAX_ATTEMPTS = 48;

/** The ways of closing `cut` that can be read, those that keep the most first. `like` is an older copy. */
export function* remainsOf(
  cut: Buffer,
  stated: Partial<Structure>,
  context: LayerContext,
  like?: Document,
): Generator<Remains> {
  const inside = insideLayers(cut, stated, { ...context, isCut: true });
  if (!inside) return;
  const { syntax, bytes } = inside;
  // An older copy also has the trailer that this one has lost.
  const wrap = like ? (content: Buffer) => like.wrap(content) : inside.wrap;
  let attempts = 0;
  for (const closing of syntax.closings?.(bytes, like?.parsed.root) ?? closeBrackets(bytes)) {
    if (attempts++ === MAX_ATTEMPTS) return;
    const parsed = attempt(() => syntax.parse(closing.bytes));
    if (parsed instanceof SaveError || parsed.problems.some(isFatal)) continue;
    const spine = lastValues(parsed.root, (value) =>
      value.origin ? closing.isOpen(value.origin) : isContainer(value),
    );
    if (!isContainer(parsed.root) || !parsed.root.entries.length || spine.some(({ value }) => value.flaw)) continue;
    const { path } = spine[spine.length - 1];
    const isGuessed = ({ origin }: Value): boolean => !!origin && !!closing.isGuessed?.(origin);
    const guessed = lastValues(parsed.root, () => true).flatMap((each) => (isGuessed(each.value) ? [each.path] : []));
    if (closing.endsIn !== "string") {
      yield { bytes: wrap(closing.bytes), open: path, guessed, endsInNumber: closing.endsIn === "number" };
      continue;
    }
    const held = remainsInString(parsed, path, stated, context, like);
    if (!held) continue;
    const content = parsed.write(replacedAt(parsed.root, path, new HeldText(held.bytes)));
    const within = (inner: Path): Path => [...path, ...inner];
    yield { ...held, bytes: wrap(content), open: within(held.open), guessed: held.guessed.map(within) };
  }
}

const isFatal = ({ severity, fault }: Parsed["problems"][number]): boolean => severity === "error" || fault === "cut";

/** The root, its last child, that one's last child and so on, for as long as they pass `test`. */
function lastValues(root: Value, test: (value: Value) => boolean): { value: Value; path: Path }[] {
  const spine = [{ value: root, path: [] as Path }];
  for (const { value, path } of spine) {
    const last = isContainer(value) ? value.entries.length - 1 : -1;
    if (!isContainer(value) || last < 0) break;
    const child = value.entries.valueAt(last);
    if (test(child)) spine.push({ value: child, path: [...path, segmentFor(entryName(value, last))] });
  }
  return spine;
}

/** Half a string is of use only if it holds a document. */
function remainsInString(
  parsed: Parsed,
  path: Path,
  { embedded }: Partial<Structure>,
  { key }: LayerContext,
  like?: Document,
): Remains | undefined {
  const [value, pointer] = [valueAt(parsed.root, path), pointerOf(path)];
  const stated = embedded ? embedded.find(({ at }) => at === pointer) : {};
  if (value?.kind !== "text" || !stated) return undefined;
  const older = like?.inner.find((inner) => pointerOf(inner.path) === pointer)?.document;
  const found = attempt(() => {
    for (const remains of remainsOf(stringContent(parsed, value), stated, { key, stringAt: stringsOf(parsed) }, older))
      if (!remains.endsInNumber) return remains;
    return undefined;
  });
  return found instanceof SaveError ? undefined : found;
}

import { type Document, HeldText } from "../document/document";
import { replacedAt, valueAt } from "../patch/path";
import { attempt, type Position, SaveError } from "../problem";
import { pointerOf } from "../readable/place";
import { outsideStrings, PAIRS } from "../syntax/brackets";
import { positionIn } from "../syntax/position";
import type { Inside } from "./unwrapped";

/** Text that is one bracket short. */
export interface MissingBracket {
  bracket: string;
  /** Where the reader stops, which is at or after the place. */
  noticed: Position;
  /** The string that holds the text, if it is not the file itself. */
  path?: string;
  /** The file with the bracket at each place where the text then reads, nearest first. */
  mended(): Generator<{ bytes: Buffer; position: Position }>;
}

/** About a quarter of a second of reading. */
const BUDGET_BYTES = 60_000_000;
const MAX_PLACES = 4000;

export function missingBracket({ syntax, bytes: text, wrap }: Inside): MissingBracket | undefined {
  const error = syntax.marks && attempt(() => syntax.parse(text));
  if (!(error instanceof SaveError)) return undefined;
  const counts = new Uint32Array(256);
  if (outsideStrings(text, (byte) => counts[byte]++) !== undefined) return undefined;
  const short = PAIRS.flatMap((pair) => {
    const excess = counts[pair.charCodeAt(0)] - counts[pair.charCodeAt(1)];
    return Array.from({ length: Math.min(2, Math.abs(excess)) }, () => pair[excess > 0 ? 1 : 0]);
  });
  if (short.length !== 1) return undefined;
  const [bracket] = short;
  const noticed = Math.min(error.position.offset ?? text.length, text.length);

  function* mended(): ReturnType<MissingBracket["mended"]> {
    const limit = Math.min(MAX_PLACES, Math.ceil(BUDGET_BYTES / text.length));
    for (const offset of placesFor(bracket, text, noticed, limit)) {
      const content = Buffer.concat([text.subarray(0, offset), Buffer.from(bracket), text.subarray(offset)]);
      if (attempt(() => syntax.parse(content)) instanceof SaveError) continue;
      yield { bytes: wrap(content), position: positionIn(text, offset) };
    }
  }
  return { bracket, noticed: positionIn(text, noticed), mended };
}

/** A closer goes before a comma, another closer or a line's end, and an opener after a comma, a colon or another opener. */
function placesFor(bracket: string, text: Buffer, noticed: number, limit: number): number[] {
  const isCloser = PAIRS.some((pair) => pair[1] === bracket);
  const neighbours = Buffer.from(isCloser ? ",]})\r\n" : ",:[{( \t\n");
  let places = isCloser ? [] : [0];
  outsideStrings(text.subarray(0, noticed + 1), (byte, offset) => {
    if (neighbours.includes(byte) && places.push(isCloser ? offset : offset + 1) > 2 * limit)
      places = places.slice(-limit);
  });
  return [...new Set([...places, noticed])].slice(-limit).reverse();
}

/** The same, for the first string of a document that should hold another but cannot be read. */
export function missingBracketInString(
  document: Document,
  open: (content: Buffer, pointer: string) => Inside | undefined,
): MissingBracket | undefined {
  const [path] = document.unopened;
  const holder = path && valueAt(document.parsed.root, path);
  const inside = holder?.kind === "text" ? open(Buffer.from(holder.text), pointerOf(path)) : undefined;
  const withContent = (content: Buffer): Buffer =>
    document.wrap(document.parsed.write(replacedAt(document.parsed.root, path, new HeldText(content))));
  const missing = inside && missingBracket({ ...inside, wrap: (content) => withContent(inside.wrap(content)) });
  return missing && { ...missing, path: pointerOf(path) };
}

import { unwrapMarkedText } from "../layers/byte-order-mark";
import type { Unwrapped } from "../layers/layer";
import { attempt, SaveError } from "../problem";
import type { Parsed, Syntax, TextProblem } from "../syntax/syntax";
import { diagnose } from "./diagnose";

/** What is inside all of a save's layers, read by its syntax. */
export interface Content {
  readonly syntax: Syntax;
  /** Without any byte order mark. */
  readonly bytes: Buffer;
  readonly parsed: Parsed;
  readonly mark?: Unwrapped & { utf16: boolean };
  /** The game's reader is known or likely to stop at the mark. */
  readonly tripsOnMark: boolean;
  readonly problems: readonly TextProblem[];
}

/** The last reading of some bytes, so that opening a save does not repeat the work of detecting it. */
const latest = new WeakMap<Buffer, Content>();

export function readContent(stored: Buffer, syntax: Syntax): Content {
  const known = latest.get(stored);
  if (known?.syntax === syntax) return known;
  const { marks } = syntax;
  const mark = marks && unwrapMarkedText(stored);
  const bytes = mark?.inner ?? stored;
  const parsed = attempt(() => syntax.parse(bytes));
  if (parsed instanceof SaveError) throw diagnose(bytes) ?? parsed;
  const tripsOnMark = !!mark && !(mark.utf16 ? marks?.utf16 : marks?.utf8);
  const problems = [...(mark ? [markProblem(mark.utf16, tripsOnMark, syntax)] : []), ...parsed.problems];
  const content = { syntax, bytes, parsed, mark, tripsOnMark, problems };
  latest.set(stored, content);
  return content;
}

function markProblem(isUtf16: boolean, trips: boolean, { reader, marks }: Syntax): TextProblem {
  const found = isUtf16 ? "The text is UTF-16" : "The text starts with a byte order mark";
  if (!trips) return { severity: "info", message: `${found}, which is kept.`, offset: 0 };
  const loses = isUtf16 ? undefined : marks?.utf8Loses;
  const effect = loses ? `so ${reader} loses ${loses}` : `which ${reader ?? "many games"} cannot read`;
  const message = `${found}, ${effect}. Repair it, or save it as UTF-8 without a byte order mark.`;
  const problem: TextProblem = { severity: reader ? "error" : "warning", message, offset: 0 };
  return isUtf16 ? { ...problem, fault: "utf-16" } : { ...problem, ...(loses && { loadsAnyway: true }) };
}

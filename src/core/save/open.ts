import { MAX_BYTES, tooLarge } from "../limits";
import { attempt, Damage, SaveError } from "../problem";
import { formatFor } from "../profile/detect";
import type { Format } from "../profile/format";
import { SYNTAXES } from "../syntax";
import { type Report, reportOn } from "./report";
import { type OpenOptions, openAs, type Save } from "./save";
import type { Verdict } from "./verdict";

export interface Examined {
  /** Left out if the bytes could not be read; `error` then says why. */
  save?: Save;
  error?: SaveError;
  report: Report;
}

/** Opens bytes that may be anything. Values are not checked yet. */
export async function examine(bytes: Buffer, options: OpenOptions): Promise<Examined> {
  const format = bytes.length > MAX_BYTES ? tooLarge() : attempt(() => formatFor(bytes, options.entry));
  if (format instanceof SaveError) return unreadable(format);
  const save = attempt(() => openAs(format, bytes, options));
  if (!(save instanceof SaveError)) return { save, report: reportOn(save) };
  return unreadable(save, format);
}

export function unreadable(error: SaveError, format?: Format): Examined {
  const isRefused = error instanceof Damage || (format && SYNTAXES[format.syntax].reader);
  const game: Verdict = isRefused
    ? { state: "refuses", cause: `It cannot be read: ${error.reason}.` }
    : { state: "unknown", cause: "Savewright cannot read it." };
  const report: Report = {
    format: format && { id: format.id, title: format.name ?? SYNTAXES[format.syntax].title },
    checksum: { state: "unknown", cause: "The file cannot be read." },
    game,
    keyMayHelp: false,
    problems: [error.problem],
  };
  return { error, report };
}

/** Like `examine`, but throws if the bytes cannot be read. */
export async function openSave(bytes: Buffer, options: OpenOptions = {}): Promise<Save> {
  const { save, error } = await examine(bytes, options);
  if (!save) throw error;
  return save;
}

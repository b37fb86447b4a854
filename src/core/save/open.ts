import { KeyError } from "../layers/layer";
import { MAX_BYTES, tooLarge } from "../limits";
import { withModules } from "../on-demand";
import { attempt, Damage, SaveError } from "../problem";
import { detect } from "../profile/detect";
import type { Format } from "../profile/format";
import { SYNTAXES } from "../syntax";
import { openDetected } from "./recognise";
import { type Report, reportOn } from "./report";
import type { OpenOptions, Save } from "./save";
import type { Verdict } from "./verdict";

export interface Examined {
  /** Left out if the bytes could not be read; `error` then says why. */
  save?: Save;
  error?: SaveError;
  report: Report;
}

/** Opens bytes that may be anything. Values are not checked yet. */
export function examine(bytes: Buffer, options: OpenOptions): Promise<Examined> {
  return withModules(() => {
    const detected = bytes.length > MAX_BYTES ? tooLarge() : attempt(() => detect(bytes, options.entry, options.key));
    if (detected instanceof SaveError) return unreadable(detected);
    const save = attempt(() => openDetected(detected, bytes, options));
    return save instanceof SaveError ? unreadable(save, detected.format) : { save, report: reportOn(save) };
  });
}

export function unreadable(error: SaveError, format?: Format): Examined {
  const keyMayHelp = error instanceof KeyError;
  const isRefused = !keyMayHelp && (error instanceof Damage || (format && SYNTAXES[format.syntax].reader));
  const game: Verdict = isRefused
    ? { state: "refuses", cause: `It cannot be read: ${error.reason}.` }
    : { state: "unknown", cause: `Savewright cannot read it${keyMayHelp ? " without the right key" : ""}.` };
  const report: Report = {
    format: format && { id: format.id, title: format.name ?? SYNTAXES[format.syntax].title },
    checksum: keyMayHelp
      ? { state: "needs-key", cause: "The file cannot be read without the right key." }
      : { state: "unknown", cause: "The file cannot be read." },
    game,
    keyMayHelp,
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

import { watch } from "node:fs";
import { basename, dirname } from "node:path";
import { attempt } from "../core/problem";
import { diskError } from "./errors";
import { History } from "./history";
import { factsAbout, readIfPresent } from "./read";
import { realPathOf } from "./replace";

/** A game that writes in place does so in several steps, and only the last is a version. */
const SETTLE_MILLISECONDS = 25;
/** Network and shared folders send no events. */
const POLL_MILLISECONDS = 500;

/** Keeps the save as it is now and each version that is written, until `signal` ends it. */
export async function recordSave(file: string, signal: AbortSignal, onKept: (number: number) => void): Promise<void> {
  const [target, history] = [await realPathOf(file), new History()];
  const latest = (await history.versionsOf(target)).at(-1);
  let last = latest && readIfPresent(latest.file);
  let [stamp, keeping]: [string | undefined, Promise<void>] = [undefined, Promise.resolve()];
  let [settling, polling]: (NodeJS.Timeout | undefined)[] = [];
  const stopping = new AbortController();

  // The file is read at once and kept in turn, so that a slow disk does not make us miss a version.
  const capture = (): void => {
    try {
      stamp = factsAbout(target)?.stamp;
      const bytes = readIfPresent(target);
      if (!bytes || last?.equals(bytes)) return;
      last = bytes;
      keeping = keeping.then(async () => onKept(await history.keep(target, bytes, true)));
      keeping.catch(() => stopping.abort());
    } catch {
      // Locked while the game writes it: the next look finds it.
      stamp = undefined;
    }
  };
  const soon = (): void => {
    clearTimeout(settling);
    settling = setTimeout(capture, SETTLE_MILLISECONDS);
  };
  try {
    const ended = AbortSignal.any([signal, stopping.signal]);
    watch(
      dirname(target),
      { signal: ended },
      (_event, name) => (name ?? basename(target)) === basename(target) && soon(),
    )
      // The folder was removed or unplugged; polling finds it if it comes back.
      .on("error", () => undefined);
    polling = setInterval(() => attempt(() => factsAbout(target)?.stamp) !== stamp && soon(), POLL_MILLISECONDS);
    capture();
    if (!ended.aborted) await new Promise((resolve) => ended.addEventListener("abort", resolve));
    capture();
    await keeping;
  } catch (error) {
    throw diskError(error, file, "it cannot be recorded");
  } finally {
    clearTimeout(settling);
    clearInterval(polling);
  }
}

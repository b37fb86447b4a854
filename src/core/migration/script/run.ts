import type { Patched } from "../../patch/apply";
import { valueAt } from "../../patch/path";
import type { Problem } from "../../problem";
import { EditSite } from "../../readable/place";
import type { Save } from "../../save/save";
import { runScript, type Script } from "../../script/sandbox";
import type { Value } from "../../value/value";
import { type Answer, CALL, PRELUDE } from "./guest";
import { type Held, Lent } from "./lent";
import { Rebuilder } from "./rebuild";
import { Tracing } from "./tracing";

const SECONDS = { atLeast: 5, perMegabyte: 2 };
/** The interpreter is a 32-bit program. */
const MEGABYTES = { atLeast: 256, perMegabyte: 16, atMost: 2000 };

/** Runs a script's function over `root`. Call it inside `withModules`. */
export function applyScript(script: Script, { document }: Save, root: Value, seconds?: number): Patched {
  const notes: Problem[] = [];
  const site = new EditSite(document.scope, notes);
  const lent = new Lent();
  const size = Math.floor(document.content.bytes.length / 1e6);
  const limit = seconds ?? SECONDS.atLeast + SECONDS.perMegabyte * size;
  const answer = runScript(script, {
    prelude: PRELUDE,
    expression: CALL,
    limits: {
      milliseconds: limit * 1000,
      bytes: Math.min(MEGABYTES.atMost, MEGABYTES.atLeast + MEGABYTES.perMegabyte * size) * 2 ** 20,
    },
    functions: {
      __root: () => JSON.stringify(lent.send({ value: root, site })),
      __items: (number) => JSON.stringify(lent.items(Number(number))),
      __members: (number) => JSON.stringify(lent.members(Number(number))),
      __child: (number, name) => JSON.stringify(lent.send(lent.child([Number(number), JSON.parse(name)]))),
    },
  });
  const { made, reads }: Answer = JSON.parse(answer);
  const tracing = new Tracing(lent, reads, script.source);
  let needsResult = false;
  const rebuilt = (isGone: (held: Held) => boolean): Value =>
    new Rebuilder(lent, tracing, isGone).value(made, { old: root }, site);
  const first = rebuilt(() => {
    needsResult = true;
    return false;
  });
  if (!needsResult && !tracing.isInDoubt) return { root: first, notes };
  // Which values have left their places, and how often each is used, is known only once all are placed.
  notes.length = 0;
  tracing.startAgain();
  return { root: rebuilt((held) => !valueAt(first, held.site.place.segments)), notes };
}

import type { Patched } from "../core/patch/apply";
import { attempt, type Problem, SaveError } from "../core/problem";
import { storedFor } from "../core/save/overlay";
import type { Save } from "../core/save/save";
import { refusalFor, type Settled, settle } from "../core/save/settle";
import type { Value } from "../core/value/value";

function settled(save: Save, before: Value, after: Value): Settled {
  const result = settle(save, after, before);
  storedFor(save, result.root);
  return result;
}

/** An edit in the tree, in the form that saving will give it. Throws if the game would drop it or fail to read it. */
export function reviewed(save: Save, before: Value, after: Value): Patched {
  const { root, notes, losses, unconfirmed } = settled(save, before, after);
  if (losses.length) throw refusalFor(losses[0]);
  return { root, notes: [...notes, ...unconfirmed] };
}

/** The same findings for a text that is still being typed. */
export function findings(save: Save, before: Value, after: Value): Problem[] {
  const result = attempt(() => settled(save, before, after));
  return result instanceof SaveError ? [result.problem] : [...result.losses, ...result.unconfirmed, ...result.notes];
}

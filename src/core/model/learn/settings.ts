import { valueAt } from "../../patch/path";
import type { Place } from "../../readable/place";
import type { Value } from "../../value/value";
import { differences } from "../difference";
import { choicesFor, DEFAULT_SETTINGS, type ModelFile, SETTING_NAMES, type SettingName, type Settings } from "../file";
import { Model } from "../model";
import { reload } from "../reload";
import type { Runtime } from "../shape";
import type { Hints } from "./hints";
import type { Marks } from "./survey";

const UNREADABLE = 1e12;
const DIFFERENCES_COUNTED = 2000;

/** A difference counts for as much text as it covers, so that losing a whole section is worse than any inside it. */
function weightAt(root: Value, place: Place): number {
  const origin = valueAt(root, place.segments)?.origin;
  return 1 + (origin && /[[{]/.test(String.fromCharCode(origin.bytes[origin.start])) ? origin.end - origin.start : 0);
}

/** How far a save is from what the game would write with these settings. Zero if it is just that. */
export function misfit(file: ModelFile, settings: Partial<Settings>, root: Value, runtime: Runtime): number {
  const result = reload({ model: new Model({ ...file, settings }), runtime, keepsOffsets: true }, root);
  if (!result.readable) return UNREADABLE;
  let [total, count] = [0, 0];
  for (const { place } of differences(root, result.value)) {
    total += weightAt(root, place);
    if (++count === DIFFERENCES_COUNTED) break;
  }
  return total;
}

export const withoutDefaults = (settings: Partial<Settings>): Partial<Settings> =>
  Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => value !== DEFAULT_SETTINGS[name as SettingName]),
  );

/** Starts from what the source and the saves suggest, and changes one setting at a time while that fits better. */
export function searchSettings(
  cost: (settings: Partial<Settings>) => number,
  hints: Hints,
  marks: Marks,
): Partial<Settings> {
  const suggested = [...hints.values].flatMap(([name, values]) => (values.size === 1 ? [[name, ...values]] : []));
  const seen: Partial<Settings> = {
    ...(marks.typeNames.size && { typeNames: "auto" }),
    ...(marks.hasIds && { references: "objects" }),
  };
  let settings: Partial<Settings> = hints.isAboutRoot
    ? { ...seen, ...Object.fromEntries(suggested) }
    : { ...Object.fromEntries(suggested), ...seen };
  let best = cost(settings);
  for (let improved = true; improved && best > 0;) {
    improved = false;
    for (const name of SETTING_NAMES) {
      if (name === "resolver" && !hints.hasResolver) continue;
      const hinted = [...(hints.values.get(name) ?? [])];
      for (const value of new Set([...hinted, ...choicesFor(name)])) {
        const trial = { ...settings, [name]: value };
        const trialCost = best > 0 && value !== (settings[name] ?? DEFAULT_SETTINGS[name]) ? cost(trial) : best;
        if (trialCost < best) [settings, best, improved] = [trial, trialCost, true];
      }
    }
  }
  return withoutDefaults(settings);
}

/** The other values that the source leaves open and that the saves do not rule out. */
export function undecidedSettings(
  fits: (settings: Partial<Settings>) => boolean,
  chosen: Partial<Settings>,
  hints: Hints,
): Partial<Settings>[] {
  return [...hints.values].flatMap(([name, values]) => {
    const open = new Set([...values, ...(hints.isAboutRoot ? [] : [DEFAULT_SETTINGS[name]])]);
    open.delete(chosen[name] ?? DEFAULT_SETTINGS[name]);
    return [...open]
      .map((value): Partial<Settings> => ({ [name]: value }))
      .filter((other) => fits({ ...chosen, ...other }));
  });
}

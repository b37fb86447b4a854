import { type Path, valueAt } from "../patch/path";
import { attempt, type Problem, SaveError } from "../problem";
import { Place } from "../readable/place";
import { textValue, type Value } from "../value/value";
import { differences } from "./difference";
import type { LayoutName } from "./layout";
import { withMember } from "./members";
import { Loader } from "./newtonsoft/load";
import { type Doubt, type Game, Run } from "./newtonsoft/run";
import { NULL_VALUE } from "./newtonsoft/scalars";
import { Writer } from "./newtonsoft/write";
import { textOf } from "./text";

export type { Game };

/** What stands in for the checksum in the text that is hashed. */
export const BLANKS = { null: NULL_VALUE, omit: undefined, empty: textValue("") };

export interface TextOptions {
  layout?: LayoutName;
  blank?: { at: Path; as: keyof typeof BLANKS };
}

export interface Unreadable {
  readonly readable: false;
  readonly problem: Problem;
}

/** A save as the game has it after loading. */
export class Reloaded {
  readonly readable = true;
  /** What the game holds, in the tokens that it would write. It shares whatever is unchanged with the stored tree. */
  readonly value: Value;
  /** Class and collection members that are missing or null: the first place of each. */
  readonly warnings: readonly Problem[];
  /** Each `$ref` that loads as null, since no earlier object has its id. */
  readonly danglingReferences: readonly Problem[];
  /** Every place at which the outcome rests on something unmodelled; `assumptions` is the list to show. */
  readonly doubts: readonly Doubt[];

  constructor(
    private readonly game: Game,
    private readonly stored: Value,
  ) {
    const run = new Run(game);
    const { root, settings } = game.model;
    const loader = new Loader(run);
    const held = loader.load(root, stored, Place.ROOT, settings.typeNames);
    if (held.kind === "null") run.fail(Place.ROOT, "it holds no save data", "Restore a backup");
    this.value = new Writer(loader).write(root, held, settings.typeNames);
    this.warnings = [...run.absences.values()];
    this.danglingReferences = run.danglingReferences;
    this.doubts = run.doubts;
  }

  /** What had to be assumed, each at its first place. If there is nothing, the text is exact. */
  get assumptions(): Problem[] {
    return problemsFor(this.doubts, "info");
  }

  /** The text that the game would serialise, in UTF-8. */
  text({ layout = "compact", blank }: TextOptions = {}): Buffer {
    const tokens = blank ? withMember(this.withPlaceFor(blank.at), blank.at, BLANKS[blank.as]) : this.value;
    return textOf(tokens, layout, this.game.model.settings.escapes);
  }

  /** The first place at which the game's text differs from the file's in more than spacing and escapes. */
  firstDifference(): Problem | undefined {
    for (const { place, what } of differences(this.stored, this.value)) {
      return { severity: "info", message: `The game ${what()}.`, path: place.path };
    }
    return undefined;
  }

  /** A checksum that the game left out as null has to be given a value, to find its declared position. */
  private withPlaceFor(path: Path): Value {
    if (valueAt(this.value, path)) return this.value;
    const filled = reload(this.game, withMember(this.stored, path, textValue("0")));
    return filled.readable ? filled.value : this.value;
  }
}

/** Loads a save's tree, as read by the `newtonsoft` syntax, the way the game would. */
export function reload(game: Game, root: Value): Reloaded | Unreadable {
  const result = attempt(() => new Reloaded(game, root));
  return result instanceof SaveError ? { readable: false, problem: result.problem } : result;
}

export function problemsFor(doubts: readonly Doubt[], severity: Problem["severity"]): Problem[] {
  const firsts = new Map<string, Place>();
  for (const { message, place } of doubts) if (!firsts.has(message)) firsts.set(message, place);
  return [...firsts].map(([message, place]) => ({ severity, message, path: place.path }));
}

import { type Path, replacedAt, startsWith, valueAt } from "../patch/path";
import type { Problem } from "../problem";
import type { DeclaredRules } from "../readable/declared";
import { isJsonNumber } from "../readable/json";
import { pointerOf } from "../readable/place";
import { isNumber, nullValue, type Value } from "../value/value";
import { type Edited, type EditOptions, edit, MODEL_RULES } from "./edit";
import { type Help, helpAt } from "./help";
import { TOKENS } from "./library";
import { type Game, type Reloaded, reload, type Unreadable } from "./reload";
import { otherThan, RUNTIMES } from "./shape";

/**
 * A game's classes, applied to the part of a save that they describe. Roots and paths are those of the whole save.
 * Only the code that reads a model imports more than its type, so that a run without a model loads none of it.
 */
export class Classes {
  private readonly loaded = new WeakMap<Value, Reloaded | Unreadable>();

  constructor(
    readonly game: Game,
    readonly at: Path = [],
  ) {}

  /** The same classes in the circumstances that most often explain a good save that does not verify. */
  variants(): { circumstance: string; classes: Classes }[] {
    const { game, at } = this;
    const runtime = otherThan(game.runtime);
    return [
      { circumstance: "in another time zone", classes: new Classes({ ...game, keepsOffsets: true }, at) },
      {
        circumstance: `on ${RUNTIMES[runtime]}, while the profile's runtime is ${RUNTIMES[game.runtime]}`,
        classes: new Classes({ ...game, runtime }, at),
      },
    ];
  }

  /** The paths in the result are relative to `at`; see `placed`. */
  load(root: Value): Reloaded | Unreadable {
    return this.loadPart(this.partOf(root));
  }

  loadPart(part: Value): Reloaded | Unreadable {
    const result = this.loaded.get(part) ?? reload(this.game, part);
    this.loaded.set(part, result);
    return result;
  }

  /** The save with what the game holds after loading it, if it can. */
  asLoaded(root: Value): Value {
    const result = this.load(root);
    return result.readable ? replacedAt(root, this.at, result.value) : root;
  }

  placed(problems: readonly Problem[]): Problem[] {
    return problems.map((problem) => ({ ...problem, path: pointerOf(this.at) + (problem.path ?? "") }));
  }

  edit(before: Value, after: Value, options: EditOptions): Edited {
    const part = this.partOf(after);
    const { root, reloaded, notes, refusals, unconfirmed } = edit(this.game, this.partOf(before), part, options);
    this.loaded.set(root, reloaded);
    return {
      root: root === part ? after : replacedAt(after, this.at, root),
      reloaded,
      notes: this.placed(notes),
      refusals: this.placed(refusals),
      unconfirmed: this.placed(unconfirmed),
    };
  }

  helpAt(root: Value, path: Path): Help | undefined {
    return startsWith(path, this.at) ? helpAt(this.game, this.partOf(root), path.slice(this.at.length)) : undefined;
  }

  /** The rules for typing into `root`. Where any token is allowed or the type is not known, a value keeps its kind. */
  rulesFor(root: Value): DeclaredRules {
    return {
      ...MODEL_RULES,
      decides: (path, json, old) => {
        if (json === null || (isNumber(old) && isJsonNumber(json))) return true;
        const help = this.helpAt(root, path);
        return !help || !(TOKENS.includes(help.type) || help.unmodelled);
      },
    };
  }

  private partOf(root: Value): Value {
    return valueAt(root, this.at) ?? nullValue();
  }
}

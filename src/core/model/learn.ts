import type { Path } from "../patch/path";
import { attempt, type Problem, SaveError, UsageError } from "../problem";
import type { Value } from "../value/value";
import { csharpParser, type Parser, type WasmLoader } from "./csharp/syntax";
import { openSymbolsIn, type Source } from "./csharp/text";
import { choicesFor, DEFAULT_SETTINGS, type Gap, type ModelFile, SETTING_NAMES, type Settings } from "./file";
import { LAYOUTS, type LayoutName } from "./layout";
import { type Draft, draftModel, keepRules, type Material } from "./learn/draft";
import { withoutDefaults } from "./learn/settings";
import { gapsForSymbol } from "./learn/symbols";
import { Model, parseModel } from "./model";
import { BLANKS, reload, type TextOptions } from "./reload";
import { otherThan, type Runtime } from "./shape";

export type { Source, WasmLoader };

/** A save as the game wrote it. */
export interface GoodSave {
  readonly root: Value;
  /** Whether its checksum is that of `text`. Left out for a save without one, which is compared token by token. */
  verifies?(text: Buffer): boolean;
}

export interface Lesson extends Material {
  readonly loadWasm: WasmLoader;
  readonly saves: readonly GoodSave[];
  /** The member that is blanked before hashing. Left out if the checksum is kept outside the root. */
  readonly checksumAt?: Path;
}

/** How one of the given saves fares under the model. */
export interface Outcome {
  /** The runtime on which it verifies: the one asked for, or else the other. */
  readonly verifiesOn?: Runtime;
  /** Why it does not verify on the runtime asked for, if the model can tell. */
  readonly problem?: Problem;
}

export interface Learned {
  /** To be written with `formatModel`, and used through `new Model`. */
  readonly file: ModelFile;
  /** The text that the checksum covers. Undefined if no save with a checksum verified. */
  readonly hashed?: TextOptions;
  /** Those that were given, and those that the saves need. */
  readonly symbols: readonly string[];
  /** One for each save, in order. */
  readonly outcomes: readonly Outcome[];
  /** Set if some save verifies only on the other runtime, and none only on the one asked for. */
  readonly suggestedRuntime?: Runtime;
}

/** Reads the C# source and finds the classes and settings with which the game writes these saves. */
export async function learn(lesson: Lesson): Promise<Learned> {
  if (lesson.saves.length === 0) throw new UsageError("there is no save to learn from", "Give one that the game wrote");
  const { runtime: wanted = "mono", saves } = lesson;
  const { file, symbols } = withOpenSymbols(lesson, await csharpParser(lesson.loadWasm));
  const hashed = findHashedText(file, lesson, wanted);
  const stored: ModelFile = JSON.parse(JSON.stringify(file));
  const model = parseModel(stored);
  const results = saves.map((save) =>
    [wanted, otherThan(wanted)].filter((runtime) => verifies(model, runtime, save, hashed)),
  );
  const onlyOn = (runtime: Runtime): boolean => results.some((runtimes) => runtimes.join() === runtime);
  const problemWith = ({ root }: GoodSave): Problem | undefined => {
    const result = reload({ model, runtime: wanted, keepsOffsets: true }, root);
    return result.readable ? result.firstDifference() : result.problem;
  };
  return {
    file: stored,
    hashed,
    symbols,
    outcomes: results.map(([verifiesOn], index) => ({
      verifiesOn,
      problem: verifiesOn === wanted ? undefined : problemWith(saves[index]),
    })),
    suggestedRuntime: onlyOn(otherThan(wanted)) && !onlyOn(wanted) ? otherThan(wanted) : undefined,
  };
}

/** Tries each symbol that the source asks about and the user did not give. The saves decide, or else it leaves gaps. */
function withOpenSymbols(lesson: Lesson, parser: Parser): Pick<Learned, "file" | "symbols"> {
  const { sources, symbols = [], previous, saves } = lesson;
  const draftWith = (more: string[], root = lesson.root): Draft =>
    draftModel({ ...lesson, root, symbols: [...symbols, ...more], roots: saves.map((save) => save.root) }, parser);
  const { file, cost } = draftWith([]);
  const asked = sources.filter(({ path }) => path in file.fingerprint).flatMap(({ text }) => openSymbolsIn(text));
  const [gaps, undecided] = [[] as Gap[], [...(file.undecided ?? [])]];
  for (const symbol of new Set(asked.filter((each) => !symbols.includes(each)))) {
    const other = attempt(() => draftWith([symbol], file.root));
    if (other instanceof SaveError || other.cost > cost) continue;
    if (other.cost < cost) return withOpenSymbols({ ...lesson, symbols: [...symbols, symbol] }, parser);
    gaps.push(...gapsForSymbol(symbol, file, other.file));
    const [own, theirs] = [file, other.file].map(({ settings }) => ({ ...DEFAULT_SETTINGS, ...settings }));
    for (const name of SETTING_NAMES) if (own[name] !== theirs[name]) undecided.push({ [name]: theirs[name] });
  }
  const unmodelled = [...file.unmodelled, ...gaps];
  keepRules(unmodelled, previous);
  return { file: { ...file, unmodelled, undecided: undecided.length ? undecided : undefined }, symbols };
}

/** Tries the layouts, blanks and escapes, which the tokens do not show. Sets the escapes that it finds in `file`. */
function findHashedText(file: ModelFile, { checksumAt: at, saves }: Lesson, wanted: Runtime): TextOptions | undefined {
  const blanks = at ? Object.keys(BLANKS).map((as) => ({ at, as: as as keyof typeof BLANKS })) : [undefined];
  const readings = Object.keys(LAYOUTS).flatMap((layout) =>
    blanks.map((blank) => ({ layout: layout as LayoutName, blank })),
  );
  const signed = saves.filter((save) => save.verifies);
  let best: { count: number; reading?: TextOptions; settings: Partial<Settings> } = {
    count: 0,
    settings: file.settings,
  };
  for (const escapes of new Set([file.settings.escapes ?? "default", ...choicesFor("escapes")])) {
    const settings = withoutDefaults({ ...file.settings, escapes: escapes as Settings["escapes"] });
    const model = new Model({ ...file, settings });
    for (const reading of readings) {
      if (best.count === signed.length) break;
      const count = signed.filter((save) =>
        [wanted, otherThan(wanted)].some((runtime) => verifies(model, runtime, save, reading)),
      ).length;
      if (count > best.count) best = { count, reading, settings };
    }
  }
  file.settings = best.settings;
  return best.reading;
}

function verifies(model: Model, runtime: Runtime, save: GoodSave, reading: TextOptions | undefined): boolean {
  const result = reload({ model, runtime, keepsOffsets: true }, save.root);
  if (!result.readable) return false;
  return save.verifies ? !!reading && save.verifies(result.text(reading)) : !result.firstDifference();
}

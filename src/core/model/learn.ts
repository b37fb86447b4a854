import { type Path, valueAt } from "../patch/path";
import { type Problem, UsageError } from "../problem";
import type { Value } from "../value/value";
import { Constants } from "./csharp/constants";
import { type Circumstances, Describer } from "./csharp/describe";
import { Project, type Resolved } from "./csharp/project";
import { csharpParser, type WasmLoader } from "./csharp/syntax";
import { hashOfCode, type Source } from "./csharp/text";
import { choicesFor, type Gap, type ModelFile, type Settings } from "./file";
import { fingerprintOf } from "./fingerprint";
import { LAYOUTS, type LayoutName } from "./layout";
import { convertersIn, type Hints, hintsFor } from "./learn/hints";
import { rootCandidates } from "./learn/roots";
import { misfit, searchSettings, undecidedSettings, withoutDefaults } from "./learn/settings";
import { assembliesIn, type Marks, marksIn, survey } from "./learn/survey";
import { Model } from "./model";
import { isClassOrCollection } from "./newtonsoft/held";
import { metadataOf } from "./newtonsoft/metadata";
import type { Registry } from "./registry";
import { BLANKS, reload, type TextOptions } from "./reload";
import { memberNamed, otherThan, type Runtime } from "./shape";
import { typeText } from "./type-name";

export type { Source, WasmLoader };

/** A save as the game wrote it. */
export interface GoodSave {
  readonly root: Value;
  /** Whether its checksum is that of `text`. Left out for a save without one, which is compared token by token. */
  verifies?(text: Buffer): boolean;
}

export interface Lesson {
  readonly sources: readonly Source[];
  readonly loadWasm: WasmLoader;
  readonly saves: readonly GoodSave[];
  /** The member that is blanked before hashing. Left out if the checksum is kept outside the root. */
  readonly checksumAt?: Path;
  /** Mono unless given. */
  readonly runtime?: Runtime;
  /** The root type, as C# spells it. Found from the saves unless given. */
  readonly root?: string;
  /** Symbols for `#if`, beyond those of a desktop player build. */
  readonly symbols?: readonly string[];
  readonly registry?: Registry;
  /** The model learned before. Rules that a person filled in are kept while the code behind them is the same. */
  readonly previous?: ModelFile;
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
  /** One for each save, in order. */
  readonly outcomes: readonly Outcome[];
  /** Set if some save verifies only on the other runtime, and none only on the one asked for. */
  readonly suggestedRuntime?: Runtime;
}

/** Reads the C# source and finds the classes and settings with which the game writes these saves. */
export async function learn(lesson: Lesson): Promise<Learned> {
  if (lesson.saves.length === 0) throw new UsageError("there is no save to learn from", "Give one that the game wrote");
  const project = new Project(lesson.sources, lesson.symbols ?? [], await csharpParser(lesson.loadWasm));
  try {
    return new Learner(lesson, project).learn();
  } finally {
    project.dispose();
  }
}

class Learner {
  private readonly roots: Value[];
  private readonly runtime: Runtime;
  private readonly marks: Marks;
  private readonly converters: Circumstances["converters"];

  constructor(
    private readonly lesson: Lesson,
    private readonly project: Project,
  ) {
    this.roots = lesson.saves.map(({ root }) => root);
    this.runtime = lesson.runtime ?? "mono";
    this.marks = marksIn(this.roots);
    this.converters = convertersIn(project);
  }

  learn(): Learned {
    const { root, settings, hints } = this.bestFit();
    this.project.consulted.clear();
    const file = {
      ...this.describe(this.project.resolveText(typeText(root), {}), (settings.typeNames ?? "none") !== "none"),
      settings,
    };
    const hashed = this.findHashedText(file);
    const fitting = this.cost(file, file.settings);
    const fits = (other: Partial<Settings>): boolean =>
      other.escapes === file.settings.escapes && this.cost(file, other) <= fitting;
    const undecided = undecidedSettings(fits, file.settings, hints);
    this.markOptionalMembers(file);
    file.undecided = undecided.length ? undecided : undefined;
    file.fingerprint = fingerprintOf(
      this.lesson.sources,
      file.types,
      new Set([...this.project.consulted, ...hints.paths]),
    );

    const model = new Model(file);
    const results = this.lesson.saves.map((save) =>
      [this.runtime, otherThan(this.runtime)].filter((runtime) => verifies(model, runtime, save, hashed)),
    );
    const onlyOn = (runtime: Runtime): boolean => results.some((runtimes) => runtimes.join() === runtime);
    return {
      file: JSON.parse(JSON.stringify(file)),
      hashed,
      outcomes: results.map(([verifiesOn], index) => ({
        verifiesOn,
        problem: verifiesOn === this.runtime ? undefined : this.problemWith(model, this.roots[index]),
      })),
      suggestedRuntime: onlyOn(otherThan(this.runtime)) && !onlyOn(this.runtime) ? otherThan(this.runtime) : undefined,
    };
  }

  private bestFit(): { root: Resolved; settings: Partial<Settings>; hints: Hints } {
    const { root: given } = this.lesson;
    const candidates = given
      ? [this.project.resolveText(given, {})]
      : rootCandidates(new Constants(this.project), this.roots);
    let best: (ReturnType<Learner["bestFit"]> & { cost: number }) | undefined;
    for (const root of candidates) {
      const file = this.describe(root, this.marks.typeNames.size > 0);
      if (file.unmodelled.some(({ at }) => at === file.root) && !file.types[file.root]) continue;
      const hints = hintsFor(this.project, (root.declaration ?? root.args.at(-1)?.declaration)?.name ?? root.name);
      const settings = searchSettings((trial) => this.cost(file, trial), hints, this.marks);
      const cost = this.cost(file, settings);
      if (!best || cost < best.cost) best = { root, settings, hints, cost };
      if (cost === 0) break;
    }
    if (best) return best;
    throw new UsageError(
      given
        ? `the source has no class ${given} that can be modelled`
        : "no class in the source has the members of this save",
      "Check that the source folder holds the game's save classes, and name the root class if it does",
    );
  }

  /** On whichever runtime fits, so that a save from the other one does not pass for a matter of settings. */
  private cost(file: ModelFile, settings: Partial<Settings>): number {
    return this.roots.reduce((total, root) => {
      const own = misfit(file, settings, root, this.runtime);
      return total + (own && Math.min(own, misfit(file, settings, root, otherThan(this.runtime))));
    }, 0);
  }

  private describe(root: Resolved, withSubclasses: boolean): ModelFile {
    const { marks, project, lesson } = this;
    const attempt = (converters: Circumstances["converters"]): { file: ModelFile; maths: Set<string> } => {
      const circumstances = {
        withSubclasses,
        converters,
        mathsProperties: marks.hasMathsProperties,
        typeNames: [...marks.typeNames],
      };
      const describer = new Describer(new Constants(project), circumstances);
      const rootName = describer.use(root, false);
      const classes = Object.entries(lesson.registry?.classes ?? {}).map(([id, name]) => [
        id,
        describer.use(project.resolveText(name, {}), false),
      ]);
      const { types, unmodelled, maths } = describer;
      const file: ModelFile = {
        format: 1,
        root: rootName,
        settings: {},
        undecided: undefined,
        unmodelled,
        types,
        assemblies: assembliesIn(marks),
        fingerprint: {},
      };
      this.fillRegistryRule(file, Object.fromEntries(classes));
      for (const gap of unmodelled) {
        const code = gap.kind === "converter" ? this.codeOf(gap) : "";
        if (code) gap.hash = hashOfCode(code);
        const kept = lesson.previous?.unmodelled.find((old) => isSameGap(old, gap))?.rule;
        // The registry's rule follows the profile.
        if (gap.rule === null || typeof gap.rule !== "object") gap.rule = kept ?? gap.rule;
      }
      return { file, maths };
    };
    const { file, maths } = attempt(this.converters);
    const converters = new Map(this.converters);
    this.survey(file, (shape, value) => {
      if (shape.kind !== "class" || !maths.has(shape.name) || value.kind === "null") return;
      const names =
        value.kind === "dict" ? [...value.entries].slice(metadataOf(value).length).map(({ key }) => key) : undefined;
      if (names?.every((key) => key?.kind === "text" && memberNamed(shape, key.text))) return;
      const isFloats = value.kind === "list" && [...value.entries].every((entry) => entry.value.kind === "float");
      converters.set(shape.name, { source: "a converter, to judge by the saves", rule: isFloats ? "float[]" : null });
    });
    return converters.size > this.converters.size ? attempt(converters).file : file;
  }

  private survey(file: ModelFile, visit: Parameters<typeof survey>[2]): void {
    // Members are matched in any case, so only these namings make a difference to finding them.
    const namings = file.settings.naming ? [file.settings.naming] : (["asDeclared", "snakeCase", "kebabCase"] as const);
    for (const naming of namings) {
      const model = new Model({ ...file, settings: { ...file.settings, naming } });
      for (const root of this.roots) survey(model, root, visit);
    }
  }

  /** The converter whose objects have the registry's type and data members is the registry's. */
  private fillRegistryRule(file: ModelFile, classes: Record<string, string>): void {
    const { type, data } = this.lesson.registry ?? {};
    if (!type || !data) return;
    this.survey(file, (shape, value) => {
      const gap = shape.kind === "opaque" ? shape.gap : undefined;
      if (!gap || !valueAt(value, [type]) || !valueAt(value, [data])) return;
      gap.rule = { type, data, classes, throughJObject: /\bJ(Object|Token)\.(Load|ReadFrom)\b/.test(this.codeOf(gap)) };
    });
  }

  private codeOf({ source }: Gap): string {
    return this.project.declarationsNamed(source)[0]?.parts[0].node.text ?? "";
  }

  /** A class member that a good save has as null is one that the game can do without. */
  private markOptionalMembers(file: ModelFile): void {
    this.survey({ ...file, settings: { naming: "asDeclared", ...file.settings } }, (shape, value) => {
      if (shape.kind !== "class" || value.kind !== "dict" || metadataOf(value).$ref !== undefined) return;
      for (const member of shape.members.filter(isClassOrCollection)) {
        const isNull = (valueAt(value, [member.name])?.kind ?? "null") === "null";
        if (isNull && member.shape.kind === "class" && member.initial === undefined) member.entry.optional = true;
      }
    });
  }

  /** Tries the layouts, blanks and escapes, which the tokens do not show. Sets the escapes that it finds in `file`. */
  private findHashedText(file: ModelFile): TextOptions | undefined {
    const { checksumAt: at, saves } = this.lesson;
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
          [this.runtime, otherThan(this.runtime)].some((runtime) => verifies(model, runtime, save, reading)),
        ).length;
        if (count > best.count) best = { count, reading, settings };
      }
    }
    file.settings = best.settings;
    return best.reading;
  }

  private problemWith(model: Model, root: Value): Problem | undefined {
    const result = reload({ model, runtime: this.runtime, keepsOffsets: true }, root);
    return result.readable ? result.firstDifference() : result.problem;
  }
}

const isSameGap = (a: Gap, b: Gap): boolean =>
  a.at === b.at && a.kind === b.kind && a.source === b.source && (a.hash ?? b.hash) === b.hash;

function verifies(model: Model, runtime: Runtime, save: GoodSave, reading: TextOptions | undefined): boolean {
  const result = reload({ model, runtime, keepsOffsets: true }, save.root);
  if (!result.readable) return false;
  return save.verifies ? !!reading && save.verifies(result.text(reading)) : !result.firstDifference();
}

import { valueAt } from "../../patch/path";
import { UsageError } from "../../problem";
import type { Value } from "../../value/value";
import { Constants } from "../csharp/constants";
import { type Circumstances, Describer } from "../csharp/describe";
import { Project, type Resolved } from "../csharp/project";
import type { Parser } from "../csharp/syntax";
import { hashOfCode, type Source } from "../csharp/text";
import { DEFAULT_SETTINGS, type Gap, type ModelFile, type Settings } from "../file";
import { fingerprintOf } from "../fingerprint";
import { Model } from "../model";
import { isClassOrCollection } from "../newtonsoft/held";
import { metadataOf } from "../newtonsoft/metadata";
import type { Registry } from "../registry";
import { otherThan, type Runtime } from "../shape";
import { typeText } from "../type-name";
import { convertersIn, type Hints, hintsFor } from "./hints";
import { MathsForms } from "./maths";
import { PartOrder } from "./part-order";
import { rootCandidates } from "./roots";
import { misfit, searchSettings, undecidedSettings } from "./settings";
import { assembliesIn, type Marks, marksIn, survey } from "./survey";

export interface Material {
  readonly sources: readonly Source[];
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

export interface Draft {
  readonly file: ModelFile;
  /** How far the saves are from what the model would write. One more for each setting that the source states otherwise. */
  readonly cost: number;
}

/** The classes and settings that fit the trees in `roots` best, for one choice of symbols. */
export function draftModel(material: Material & { roots: Value[] }, parser: Parser): Draft {
  const project = new Project(material.sources, material.symbols ?? [], parser);
  try {
    return new Drafter(material, material.roots, project).draft();
  } finally {
    project.dispose();
  }
}

class Drafter {
  private readonly runtime: Runtime;
  private readonly marks: Marks;
  private readonly converters: ReturnType<typeof convertersIn>;

  constructor(
    private readonly material: Material,
    private readonly roots: Value[],
    private readonly project: Project,
  ) {
    this.runtime = material.runtime ?? "mono";
    this.marks = marksIn(roots);
    this.converters = convertersIn(project);
  }

  draft(): Draft {
    const { project } = this;
    const { root, settings, hints } = this.bestFit();
    project.consulted.clear();
    const withSubclasses = (settings.typeNames ?? "none") !== "none";
    const file = { ...this.describe(project.resolveText(typeText(root), {}), withSubclasses), settings };
    const cost = this.cost(file, settings);
    const fits = (other: Partial<Settings>): boolean =>
      other.escapes === settings.escapes && this.cost(file, other) <= cost;
    const undecided = undecidedSettings(fits, settings, hints);
    this.markOptionalMembers(file);
    file.undecided = undecided.length ? undecided : undefined;
    const converters = this.converters.forMaths.filter(({ targets }) => targets.length);
    const paths = converters.flatMap(({ name }) =>
      project.declarationsNamed(name)[0].parts.map((part) => part.file.path),
    );
    file.fingerprint = fingerprintOf(this.material.sources, file, [...project.consulted, ...paths]);
    const chosen = { ...DEFAULT_SETTINGS, ...settings };
    const overruled = [...hints.values].filter(([name, values]) => !values.has(chosen[name]));
    return { file, cost: cost + overruled.length };
  }

  private bestFit(): { root: Resolved; settings: Partial<Settings>; hints: Hints } {
    const { root: given } = this.material;
    const candidates = given
      ? [this.project.resolveText(given, {})]
      : rootCandidates(new Constants(this.project), this.roots);
    let best: (ReturnType<Drafter["bestFit"]> & { cost: number }) | undefined;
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
    const { byType, forMaths } = this.converters;
    const first = this.attempt(root, { withSubclasses, converters: byType });
    const maths = new MathsForms(first.describer.maths);
    const order = new PartOrder(first.describer.partials);
    if (first.describer.maths.size || first.describer.partials.size)
      this.survey(first.file, (shape, value) => {
        if (shape.kind === "class") for (const each of [maths, order]) each.note(shape, value);
      });
    const converters = new Map([...byType, ...maths.converters(forMaths)]);
    const { file } = first.describer.maths.size
      ? this.attempt(root, { withSubclasses, converters, mathsProperties: maths.withProperties })
      : first;
    order.applyTo(file);
    return file;
  }

  private attempt(root: Resolved, given: Omit<Circumstances, "typeNames">): { file: ModelFile; describer: Describer } {
    const { marks, project, material } = this;
    const describer = new Describer(new Constants(project), { ...given, typeNames: [...marks.typeNames] });
    const rootName = describer.use(root, false);
    const classes = Object.entries(material.registry?.classes ?? {}).map(([id, name]) => [
      id,
      describer.use(project.resolveText(name, {}), false),
    ]);
    const { types, unmodelled } = describer;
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
    }
    keepRules(unmodelled, material.previous);
    return { file, describer };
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
    const { type, data } = this.material.registry ?? {};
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
}

/** Gives each gap the rule that it had in the model before. */
export function keepRules(gaps: readonly Gap[], previous: ModelFile | undefined): void {
  for (const gap of gaps) {
    const kept = previous?.unmodelled.find((old) => isSameGap(old, gap))?.rule;
    // The registry's rule follows the profile.
    if (gap.rule === null || typeof gap.rule !== "object") gap.rule = kept ?? gap.rule;
  }
}

const isSameGap = (a: Gap, b: Gap): boolean =>
  a.at === b.at && a.kind === b.kind && a.source === b.source && (a.hash ?? b.hash) === b.hash;

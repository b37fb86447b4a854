import { UsageError } from "../problem";
import {
  AS_STORED,
  type ClassEntry,
  DEFAULT_SETTINGS,
  type EnumEntry,
  type Gap,
  type MemberEntry,
  type ModelFile,
  modelFileSchema,
  type Settings,
  taggedRule,
} from "./file";
import { collectionOf, isIntegerName, isScalarName, TOKENS } from "./library";
import { renamed } from "./newtonsoft/naming";
import { type Expression, parseExpression } from "./rules/parse";
import {
  type ClassShape,
  type EnumShape,
  type ListShape,
  type MapShape,
  type Member,
  type Shape,
  withoutNullable,
} from "./shape";
import { named, parseTypeName, type TypeName, typeText } from "./type-name";

/** What a member's attributes say about the types inside it. */
type Attributes = Pick<MemberEntry, "enums" | "itemTypeNames">;

const badModel = (reason: string): UsageError =>
  new UsageError(reason, "Correct the model file, or learn it again from the source");

function holdsUnexpectedClass({ type, holds }: MemberEntry): boolean {
  return holds !== undefined && collectionOf(parseTypeName(type))?.createdAs !== parseTypeName(holds).name;
}

/** Checks the parsed JSON of a model file. Throws a UsageError that says what is wrong with it. */
export function parseModel(json: unknown): Model {
  const result = modelFileSchema.safeParse(json);
  if (result.success) return new Model(result.data);
  const [{ path, message }] = result.error.issues;
  throw badModel(`the model is not valid at /${path.join("/")}: ${message}`);
}

/** A model file, ready for use. Make one for each file and keep it. */
export class Model {
  readonly settings: Settings;
  readonly root: Shape;
  /** The classes that a `$type` can name. */
  readonly byTypeName = new Map<string, ClassShape>();
  private readonly shapes = new Map<string, Shape>();
  private others?: Model[];

  constructor(readonly file: ModelFile) {
    this.settings = { ...DEFAULT_SETTINGS, ...file.settings };
    this.root = this.shapeNamed(file.root);
    for (const name of Object.keys(file.types)) {
      const shape = this.shapeNamed(name);
      if (shape.kind === "class" && shape.typeName) this.byTypeName.set(shape.typeName, shape);
    }
  }

  /** The same model under each of the settings that could not be ruled out. */
  get alternatives(): readonly Model[] {
    const { file } = this;
    this.others ??= (file.undecided ?? []).map(
      (other) => new Model({ ...file, settings: { ...file.settings, ...other }, undecided: [] }),
    );
    return this.others;
  }

  shapeNamed(name: string): Shape {
    return this.shapeOf(parseTypeName(name), {});
  }

  private shapeOf(type: TypeName, attributes: Attributes): Shape {
    const name = typeText(type);
    const gap = this.gapAt(name, "converter") ?? this.gapAt(name, "type") ?? this.gapAt(name, "unseen");
    if (gap) return this.shapes.get(name) ?? this.substitute(name, gap);
    if (isScalarName(name)) return { kind: "scalar", name };
    if (TOKENS.includes(name)) return { kind: "token", name };
    if (type.name === "?")
      return { kind: "nullable", name, inner: withoutNullable(this.shapeOf(type.args[0], attributes)) };
    if (Object.hasOwn(this.file.types, name)) {
      const entry = this.file.types[name];
      if (entry.kind === "enum") return this.enumShape(name, entry, attributes);
      if (entry.kind === "collection") {
        return { ...this.collectionShape(parseTypeName(entry.base), attributes), name, typeName: entry.typeName };
      }
      return this.shapes.get(name) ?? this.classShape(name, entry);
    }
    return this.collectionShape(type, attributes);
  }

  private collectionShape(type: TypeName, { enums, itemTypeNames }: Attributes): ListShape | MapShape {
    const collection = collectionOf(type);
    if (!collection) throw badModel(`the model does not describe the type ${typeText(type)}`);
    const { naming, alsoRenames, references, typeNames } = this.settings;
    const rectangular = type.name.startsWith("[,");
    const item = rectangular ? named(type.name.replace(",", ""), ...type.args) : type.args[type.args.length - 1];
    const common = {
      ...collection,
      name: typeText(type),
      base: type.name,
      // A row of a `byte[,]` is numbers, unlike a `byte[]`.
      item: rectangular ? this.collectionShape(item, { enums }) : this.shapeOf(item, { enums }),
      itemTypeNames: itemTypeNames ?? typeNames,
      hasId: references === "all" || references === (collection.isMap ? "objects" : "arrays"),
    };
    if (rectangular) common.item = { ...(common.item as ListShape), isRow: true, hasId: false };
    if (!collection.isMap) return { ...common, kind: "list", rectangular };
    const renames = naming !== "asDeclared" && alsoRenames.startsWith("keys");
    const rename = renames ? (key: string): string => renamed(key, naming) : undefined;
    return { ...common, kind: "map", key: this.shapeOf(type.args[0], {}), rename };
  }

  private gapAt(at: string, kind: Gap["kind"]): Gap | undefined {
    return this.file.unmodelled.find((gap) => gap.at === at && gap.kind === kind);
  }

  /** What a type with a converter, or one that the source lacks, is written as. */
  private substitute(name: string, gap: Gap): Shape {
    const { rule } = gap;
    if (rule === null || rule === AS_STORED) return { kind: "opaque", name, gap: rule === null ? gap : undefined };
    if (typeof rule === "string") {
      if (rule.split(/[^\w.]/).includes(gap.at)) throw badModel(`the rule for ${gap.at} names that type itself`);
      const shape = this.shapeNamed(rule);
      return shape.kind === "list" && gap.length
        ? { ...shape, name, length: gap.length, isRow: true, hasId: false }
        : shape;
    }
    const tagged = taggedRule.safeParse(rule).data;
    if (!tagged) throw badModel(`the rule for ${gap.at} is neither a type nor {"type", "data", "classes"}`);
    const classes = new Map<string, Shape>();
    const shape: Shape = { ...tagged, kind: "tagged", name, classes, throughJObject: !!tagged.throughJObject };
    if (gap.at === name) this.shapes.set(name, shape);
    for (const [id, className] of Object.entries(tagged.classes)) classes.set(id, this.shapeNamed(className));
    return shape;
  }

  private enumShape(name: string, entry: EnumEntry, attributes: Attributes): EnumShape {
    const { underlying = "int", flags = false, jsonNames = {}, typeName } = entry;
    if (!isIntegerName(underlying)) throw badModel(`the enum ${name} is based on ${underlying}, which is no integer`);
    const style = attributes.enums ?? entry.enums ?? this.settings.enums;
    const values = Object.entries(entry.values).map(([valueName, value]) => {
      const given = Object.hasOwn(jsonNames, valueName) ? jsonNames[valueName] : undefined;
      const written = given ?? renamed(valueName, style);
      return { name: valueName, written, key: given ?? valueName, value: BigInt(value) };
    });
    return { kind: "enum", name, typeName, underlying, flags, byName: style !== "number", values };
  }

  private classShape(name: string, entry: ClassEntry): ClassShape {
    const { references } = this.settings;
    const [members, byName] = [[] as Member[], new Map<string, Member>()];
    const shape: ClassShape = {
      kind: "class",
      name,
      entry,
      typeName: entry.typeName,
      members,
      byName,
      constructed: entry.members.some(({ parameter }) => parameter),
      hasId: entry.isReference ?? (references === "objects" || references === "all"),
      gaps: this.file.unmodelled.filter(
        (gap) => gap.at === name && /^(code|constructor|order|symbol)$/.test(gap.kind) && gap.rule === null,
      ),
    };
    // Registered first, since a class may hold itself.
    this.shapes.set(name, shape);
    const included = entry.members.filter(
      (member) => this.settings.resolver !== "writableOnly" || this.isWritable(member),
    );
    for (const member of included) members.push(this.member(shape, member, members.length));
    for (const member of members.toReversed()) byName.set(member.name.toLowerCase(), member);
    for (const member of members) byName.set(member.name, member);
    return shape;
  }

  private isWritable({ access }: MemberEntry): boolean {
    return access === "privateSetter" ? this.settings.resolver === "privateSetters" : access !== "readOnly";
  }

  private member(owner: ClassShape, entry: MemberEntry, index: number): Member {
    const { settings } = this;
    const at = `${owner.name}.${entry.name}`;
    const [getter, setter, condition, converter] = (["getter", "setter", "condition", "converter"] as const).map(
      (kind) => this.gapAt(at, kind),
    );
    const expression = (own: string | undefined, gap: Gap | undefined): Expression | undefined => {
      const text = gap && gap.rule !== null && gap.rule !== AS_STORED ? String(gap.rule) : own;
      const parsed = text === undefined ? undefined : parseExpression(text);
      if (text !== undefined && !parsed) throw badModel(`the rule "${text}" for ${at} is not understood`);
      return parsed;
    };
    const [get, set, when] = [
      expression(entry.get, getter),
      expression(entry.set, setter),
      expression(entry.when, condition),
    ];
    const typeNames = entry.typeNames ?? settings.typeNames;
    const defaults = entry.defaults ?? settings.defaults;
    const keepsName =
      entry.jsonName !== undefined && (owner.entry.naming || !/givenNames$/i.test(settings.alsoRenames));
    return {
      entry,
      index,
      name: renamed(entry.jsonName ?? entry.name, keepsName ? "asDeclared" : (owner.entry.naming ?? settings.naming)),
      shape: converter
        ? this.substitute(entry.type, converter)
        : this.shapeOf(parseTypeName(entry.holds ?? entry.type), entry),
      initial: this.gapAt(at, "initial")?.rule ?? entry.initial,
      writable: this.isWritable(entry),
      ignoresNull: (entry.nulls ?? settings.nulls) === "ignore",
      ignoresDefault: defaults.startsWith("ignore") && !entry.defaultNeverEquals,
      populates: /populate$/i.test(defaults),
      reuses: (entry.creation ?? settings.creation) === "reuse",
      typeNames: typeNames === "auto" && holdsUnexpectedClass(entry) ? "all" : typeNames,
      get,
      set,
      when,
      valueGap: (get ? undefined : getter) ?? (set ? undefined : setter),
      conditionGap: when ? undefined : condition,
    };
  }
}

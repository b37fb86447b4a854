import * as z from "zod";

const choice = <const Values extends readonly [string, ...string[]]>(...values: Values) => z.enum(values);

const nulls = choice("include", "ignore");
const defaults = choice("include", "ignore", "populate", "ignoreAndPopulate");
const enums = choice("number", "name", "camelCase", "snakeCase", "kebabCase");
const naming = choice("asDeclared", "camelCase", "snakeCase", "kebabCase");
const unknownMembers = choice("ignore", "error");
const creation = choice("reuse", "replace");
const typeNames = choice("none", "auto", "objects", "arrays", "all");

/** The first choice of each is Newtonsoft's default. */
const allSettings = z.strictObject({
  nulls,
  defaults,
  enums,
  naming,
  alsoRenames: choice("nothing", "keys", "givenNames", "keysAndGivenNames"),
  creation,
  typeNames,
  references: choice("none", "objects", "arrays", "all"),
  escapes: choice("default", "nonAscii", "html"),
  dateZone: choice("roundtrip", "utc"),
  tokenDates: choice("parse", "text"),
  tokenFloats: choice("double", "decimal"),
  unknownMembers,
  /** The two things that games most often write a contract resolver for. */
  resolver: choice("default", "privateSetters", "writableOnly"),
});

export type Settings = z.infer<typeof allSettings>;
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(allSettings.shape) as SettingName[];
export const choicesFor = (name: SettingName): string[] => allSettings.shape[name].options;
export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, choicesFor(name)[0]]),
) as Settings;

/**
 * A value before loading. A dictionary is a list of pairs, a class has only the members that differ from a new one,
 * a number that JSON would round is a string, and `{"$unknown": …}` stands for what only running the game would tell.
 */
export type Initial = null | boolean | number | string | Initial[] | { [member: string]: Initial };
const initial = z.json() as z.ZodType<Initial>;

const member = z.strictObject({
  name: z.string(),
  type: z.string(),
  /** The collection that a member declared as an interface starts with. */
  holds: z.string().optional(),
  jsonName: z.string().optional(),
  initial: initial.optional(),
  access: choice("readOnly", "privateSetter", "writeOnly").optional(),
  /** The constructor that loading calls takes it. */
  parameter: z.boolean().optional(),
  /** Expressions in a subset of C#: what the getter returns, what the setter stores, when the member is written. */
  get: z.string().optional(),
  set: z.string().optional(),
  when: z.string().optional(),
  required: choice("always", "allowNull", "disallowNull").optional(),
  /** Null is an ordinary state of this member. */
  optional: z.boolean().optional(),
  defaultValue: initial.optional(),
  /** The default value is of another type than the member, so it is filled in but never left out. */
  defaultNeverEquals: z.boolean().optional(),
  nulls: nulls.optional(),
  defaults: defaults.optional(),
  enums: enums.optional(),
  creation: creation.optional(),
  typeNames: typeNames.optional(),
  itemTypeNames: typeNames.optional(),
});

const classEntry = z.strictObject({
  kind: choice("class", "struct", "abstract"),
  /** What `$type` holds. */
  typeName: z.string().optional(),
  /** The base classes and interfaces under which it can be stored. */
  is: z.array(z.string()).optional(),
  naming: naming.optional(),
  equality: choice("value", "custom").optional(),
  isReference: z.boolean().optional(),
  unknownMembers: unknownMembers.optional(),
  extensionData: z.boolean().optional(),
  /** In the order in which they are written, inherited ones included. */
  members: z.array(member),
});

const enumEntry = z.strictObject({
  kind: z.literal("enum"),
  typeName: z.string().optional(),
  underlying: z.string().optional(),
  flags: z.boolean().optional(),
  enums: enums.optional(),
  values: z.record(z.string(), z.union([z.int(), z.string().regex(/^-?\d+$/)])),
  jsonNames: z.record(z.string(), z.string()).optional(),
});

/** A class that derives from a library collection, and is written as that is. */
const collectionEntry = z.strictObject({
  kind: z.literal("collection"),
  typeName: z.string().optional(),
  base: z.string(),
});

/** An object that holds a type id beside the data of the class registered under that id. */
export const taggedRule = z.strictObject({
  type: z.string(),
  data: z.string(),
  classes: z.record(z.string(), z.string()),
  /** The converter reads through a JObject, which turns date-like strings into dates. */
  throughJObject: z.boolean().optional(),
});

const gap = z.strictObject({
  /** A type, or `Type.Member`. */
  at: z.string(),
  kind: choice(
    "getter",
    "setter",
    "condition",
    "initial",
    "code",
    "constructor",
    "converter",
    "type",
    "unseen",
    "order",
    "symbol",
  ),
  source: z.string(),
  /** Of the whole code, of which `source` is only an excerpt or the name. */
  hash: z.string().optional(),
  /** The members that it involves. Left out if it may involve any. */
  involves: z.array(z.string()).optional(),
  /** It may involve any value of the save. */
  reachesOut: z.boolean().optional(),
  /** Its converter writes a list of so many items. */
  length: z.int().optional(),
  /** For a person to fill in; see docs/csharp-model.md. */
  rule: initial,
});

export const modelFileSchema = z.strictObject({
  format: z.literal(1),
  root: z.string(),
  settings: allSettings.partial(),
  /** Other settings that fit the source and the saves just as well. An edit that depends on one is unconfirmed. */
  undecided: z.array(allSettings.partial()).optional(),
  unmodelled: z.array(gap),
  types: z.record(z.string(), z.discriminatedUnion("kind", [classEntry, enumEntry, collectionEntry])),
  /** The assembly of each library collection that a `$type` in the saves names, as it differs between builds. */
  assemblies: z.record(z.string(), z.string()).optional(),
  /** A hash of each source file that the model depends on. */
  fingerprint: z.record(z.string(), z.string()),
});

export type ModelFile = z.infer<typeof modelFileSchema>;
export type MemberEntry = z.infer<typeof member>;
export type ClassEntry = z.infer<typeof classEntry>;
export type EnumEntry = z.infer<typeof enumEntry>;
export type Gap = z.infer<typeof gap>;

/** The rule by which a person vouches that the stored value is what the game writes. */
export const AS_STORED = "stored";

export function isRecord(value: Initial | undefined): value is { [member: string]: Initial } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const isUnknown = (value: Initial | undefined): boolean => isRecord(value) && "$unknown" in value;

/** The text of a model file, with each member on a line of its own. */
export function formatModel(file: ModelFile): string {
  const block = (value: unknown, indent: string, isOneLine = false): string => {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const parts = Object.entries(value)
      .filter(([, child]) => child !== undefined)
      .map(([name, child]) => {
        const isLeaf = isOneLine || (Array.isArray(value) && (child as Partial<Gap>)?.rule === undefined);
        const text = block(child, `${indent}  `, isLeaf || name === "is" || name === "involves");
        return Array.isArray(value) ? text : `${JSON.stringify(name)}: ${text}`;
      });
    if (isOneLine || parts.length === 0) return open + parts.join(", ") + close;
    return `${open}\n${indent}  ${parts.join(`,\n${indent}  `)}\n${indent}${close}`;
  };
  return `${block(file, "")}\n`;
}

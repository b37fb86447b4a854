import type { ClassEntry, EnumEntry, Gap, ModelFile } from "../file";
import { collectionOf, isScalarName, SCALARS, TOKENS } from "../library";
import { decided } from "../rules/operand";
import { named, typeText } from "../type-name";
import { converterIn } from "./attributes";
import type { Constants } from "./constants";
import { constructorsOf } from "./constructors";
import { ClassDescriber, type Describing, type Parts } from "./describe-class";
import { Initials } from "./initials";
import { type Declaration, type Declared, isDeclared, isUnityMaths, MAX_NAME_LENGTH, type Resolved } from "./project";
import { argumentOf, attributesOf, nameOf, parametersOf } from "./syntax";
import { wordsIn } from "./text";
import type { Method } from "./variables";

/** Why a type is not written by its members. */
export type Converter = Pick<Gap, "source" | "rule" | "length"> & { kind?: "unseen" };

/** What the saves and the rest of the source say about how types are written. */
export interface Circumstances {
  /** The serializer writes `$type`, so a member may hold any subclass. */
  readonly withSubclasses: boolean;
  /** Which of Unity's maths types are written with their computed properties. All, if left out. */
  readonly mathsProperties?: ReadonlySet<string>;
  /** By the name of the type that they take: the converters that may be in the serializer's settings. */
  readonly converters: ReadonlyMap<string, Converter>;
  /** What `$type` holds in the saves. */
  readonly typeNames: readonly string[];
}

/** Bases from outside the source that add nothing to the JSON. */
const EMPTY_BASES = ["EventArgs", "Attribute", "MarshalByRefObject"];

/** Collects the types that a root leads to. */
export class Describer implements Describing {
  readonly types: ModelFile["types"] = {};
  readonly unmodelled: Gap[] = [];
  readonly maths = new Set<string>();
  readonly partials = new Map<string, Parts[]>();
  readonly initials: Initials;
  private readonly seen = new Set<string>();
  private readonly expanded = new Set<string>();

  constructor(
    readonly constants: Constants,
    private readonly circumstances: Circumstances,
  ) {
    this.initials = new Initials(constants);
  }

  addGap(gap: Gap): void {
    this.unmodelled.push(gap);
  }

  isConverted(type: Resolved): boolean {
    return !!this.converterOf(type.name === "?" ? type.args[0] : type);
  }

  isListed(type: Resolved): boolean {
    return !!this.converterOf(type)?.length;
  }

  private converterOf(type: Resolved): Converter | undefined {
    const own = isDeclared(type) ? converterIn(this.constants.bodyOf(type).attributes).custom : undefined;
    return own ? { source: own, rule: null } : this.circumstances.converters.get(typeText(type));
  }

  use(type: Resolved, withSubclasses: boolean): string {
    const converter = this.converterOf(type);
    if (!converter && !type.declaration && (type.name === "?" || collectionOf(type))) {
      const args = type.args.map((arg) => named(this.use(arg, withSubclasses)));
      return typeText({ name: type.name, args });
    }
    const name = typeText(type);
    if (!this.seen.has(name)) {
      this.seen.add(name);
      if (converter) this.addGap({ at: name, kind: "converter", ...converter });
      else if (!isScalarName(name) && !TOKENS.includes(name)) this.describe(type, name);
    }
    if (withSubclasses || this.circumstances.withSubclasses) this.useSubclasses(type, name);
    return name;
  }

  private describe(type: Resolved, name: string): void {
    const collection =
      isDeclared(type) && this.isPlainCollection(type) ? this.initials.collectionBehind(type) : undefined;
    if (collection) {
      this.types[name] = { kind: "collection", typeName: this.typeNameOf(type), base: this.use(collection, false) };
      return;
    }
    const obstacle = !isDeclared(type)
      ? "not declared in the source"
      : name.length > MAX_NAME_LENGTH
        ? "nested without end"
        : this.obstacleIn(type);
    const entry =
      !obstacle &&
      isDeclared(type) &&
      (type.declaration.kind === "enum" ? this.enumEntry(type) : this.classEntry(type, name));
    if (entry) this.types[name] = entry;
    else this.addGap({ at: name, kind: "type", source: obstacle ?? "has a value that is not constant", rule: null });
  }

  /** It does not hold itself, and has no constructor or callback that could fill it or change how keys compare. */
  private isPlainCollection(type: Declared): boolean {
    const { lineage, methods, attributes } = this.constants.bodyOf(type);
    const isIdle = ({ node }: Method): boolean => parametersOf(node).length > 0 || /\(\s*\)\s*\{\s*\}$/.test(node.text);
    return (
      !attributes.has("JsonObject") &&
      !wordsIn(typeText(lineage[lineage.length - 1])).includes(type.name) &&
      lineage.filter(isDeclared).flatMap(constructorsOf).every(isIdle) &&
      methods.every(({ node }) => ![...attributesOf(node).keys()].some((each) => each.startsWith("On")))
    );
  }

  private obstacleIn(type: Declared): string | undefined {
    const { lineage, attributes } = this.constants.bodyOf(type);
    const last = lineage[lineage.length - 1];
    if (!last.declaration && !EMPTY_BASES.includes(last.name))
      return `derives from ${typeText(last)}, which ${collectionOf(last) ? "it adds code to" : "is not in the source"}`;
    const bases = this.constants.project.allBasesOf(type);
    const isSelfWritten = attributes.has("Serializable") && bases.some(({ name }) => name === "ISerializable");
    const isSequence = bases.some((base) => base.name === "IEnumerable" || collectionOf(base));
    if (attributes.has("JsonObject")) return undefined;
    return isSelfWritten ? "implements ISerializable" : isSequence ? "is a collection of its own making" : undefined;
  }

  private classEntry(type: Declared, name: string): ClassEntry {
    // Takes its place before the types of its members, so that the file reads from the root down.
    this.types[name] = { kind: "class", members: [] };
    if (isUnityMaths(type)) this.maths.add(name);
    const storedOnly = isUnityMaths(type) && this.circumstances.mathsProperties?.has(name) === false;
    const describer = new ClassDescriber(this, type, storedOnly);
    const { kind, ...rest } = describer.describe();
    const parts = rest.members.length ? describer.parts() : [];
    if (parts.length) this.partials.set(name, parts);
    // An initialiser may make a subclass even where `$type` is never written.
    for (const [, subclass] of JSON.stringify(rest.members).matchAll(/"\$class":"([^"]+)"/g))
      this.use(this.constants.project.resolveText(subclass, { type }), false);
    const bases = this.constants.project.allBasesOf(type).filter(isDeclared).map(typeText);
    return { kind, typeName: this.typeNameOf(type), is: bases.length ? bases : undefined, ...rest };
  }

  private useSubclasses(type: Resolved, name: string): void {
    if (this.expanded.has(name)) return;
    this.expanded.add(name);
    const { project } = this.constants;
    const seenInSaves = (): Declaration[] =>
      this.circumstances.typeNames.flatMap((each) => project.declarationsNamed(/(\w*)(,|$)/.exec(each)?.[1] ?? ""));
    const candidates =
      name === "object"
        ? seenInSaves()
        : isDeclared(type) && this.types[name]
          ? project.mayDeriveFrom(type.declaration.name)
          : [];
    for (const declaration of candidates) {
      if (declaration.parameters.length && declaration.parameters.length !== type.args.length) continue;
      const subclass = project.typeOf(declaration, declaration.parameters.length ? type.args : []);
      if (name === "object" || project.allBasesOf(subclass).some((base) => typeText(base) === name))
        this.use(subclass, true);
    }
  }

  /** The source does not say which assembly a class is in, or how a binder names it; the saves may. */
  private typeNameOf(type: Resolved): string | undefined {
    if (isScalarName(type.name)) return `System.${SCALARS[type.name]}, mscorlib`;
    if (!type.declaration) return undefined;
    const { name, namespace, fullName } = type.declaration;
    const args = type.args.map((arg) => this.typeNameOf(arg));
    if (args.includes(undefined)) return undefined;
    const nested = fullName.slice(namespace ? namespace.length + 1 : 0).replaceAll(".", "+");
    const qualified = `${namespace ? `${namespace}.` : ""}${nested}${args.length ? `\`${args.length}[[${args.join("],[")}]]` : ""}`;
    const seen = this.circumstances.typeNames.filter((each) => !each.startsWith("System."));
    const own = seen.find((each) => each.startsWith(`${qualified}, `) || each === qualified || each === name);
    if (own) return own;
    if (namespace === "UnityEngine" || /^System\b/.test(namespace))
      return `${qualified}, ${namespace === "UnityEngine" ? "UnityEngine.CoreModule" : "mscorlib"}`;
    const like = seen.find((each) => each.startsWith(`${namespace}.`)) ?? seen[0] ?? ", Assembly-CSharp";
    return like.includes(",") ? qualified + like.slice(like.lastIndexOf(",")) : like.includes(".") ? qualified : name;
  }

  private enumEntry(type: Declared): EnumEntry | undefined {
    const { constants } = this;
    const { attributes } = constants.bodyOf(type);
    const members = constants.enumMembers(type);
    const values = decided(() =>
      members.map((each) => [nameOf(each), constants.enumValue(type, nameOf(each)).value] as const),
    );
    const given = members.flatMap((each) => {
      const name = constants.valueOf(argumentOf(attributesOf(each), "EnumMember", "Value")?.text ?? "", { type });
      return typeof name === "string" ? [[nameOf(each), name]] : [];
    });
    const underlying = constants.underlyingOf(type);
    return (
      values && {
        kind: "enum",
        typeName: this.typeNameOf(type),
        underlying: underlying === "int" ? undefined : underlying,
        flags: attributes.has("Flags") || undefined,
        enums: converterIn(attributes).enums,
        values: Object.fromEntries(
          values.map(([name, value]) => [name, Number.isSafeInteger(Number(value)) ? Number(value) : String(value)]),
        ),
        jsonNames: given.length ? Object.fromEntries(given) : undefined,
      }
    );
  }
}

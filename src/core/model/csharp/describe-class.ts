import type { ClassEntry, Gap, Initial, MemberEntry } from "../file";
import { collectionOf, isIntegerName, isScalarName } from "../library";
import { renamed } from "../newtonsoft/naming";
import { typeText } from "../type-name";
import { converterIn, namingIn, optionIn, optionsIn } from "./attributes";
import type { Constants } from "./constants";
import { constructorsOf, loadingConstructor, memberForParameter, parameterNames } from "./constructors";
import type { Constructed, Initials } from "./initials";
import { memberFor, membersReachedBy, type Serialised, serialisedMembers } from "./layout";
import { type Declared, isReference, type Resolved, type Scope } from "./project";
import { RuleMaker } from "./rules";
import { type Argument, type Attributes, argumentOf, attributesOf, field, modifiersOf, nameOf } from "./syntax";
import { excerpt, hashOfCode, wordsIn } from "./text";
import { type Body, isStatic, type Variable } from "./variables";

/** The model that a class is being added to. */
export interface Describing {
  readonly constants: Constants;
  readonly initials: Initials;
  /** Describes a type too, and returns its name in the model. */
  use(type: Resolved, withSubclasses: boolean): string;
  isConverted(type: Resolved): boolean;
  /** It is a vector that a converter writes as a list of its components. */
  isListed(type: Resolved): boolean;
  addGap(gap: Gap): void;
}

/** Neighbouring members from several files of a partial class: the names that each file gives. */
export type Parts = string[][];

const CALLBACKS = ["OnSerializing", "OnSerialized", "OnDeserializing", "OnDeserialized", "OnError"];

export class ClassDescriber {
  private readonly body: Body;
  private readonly members: readonly Serialised[];
  private readonly constructed: Constructed;
  private readonly rules: RuleMaker;
  private readonly name: string;

  /** `storedOnly` leaves out computed members, as the converters for Unity's maths types do. */
  constructor(
    private readonly model: Describing,
    private readonly type: Declared,
    storedOnly: boolean,
  ) {
    this.name = typeText(type);
    this.body = model.constants.bodyOf(type);
    this.members = serialisedMembers(this.body, model.constants).filter(
      ({ variable, backing }) => !storedOnly || backing || !variable.getter?.body,
    );
    this.constructed = model.initials.loaded(type);
    this.rules = new RuleMaker(model.constants, this.body, this.members);
  }

  describe(): ClassEntry {
    const { body } = this;
    const { kind, parts } = this.type.declaration;
    const isAbstract = kind === "interface" || parts.some(({ node }) => modifiersOf(node).includes("abstract"));
    const isRecord = parts[0].node.type === "record_declaration";
    const hasEquals = body.methods.some(({ node }) => nameOf(node) === "Equals");
    const isShared =
      argumentOf(body.attributes, "JsonObject", "IsReference") ??
      argumentOf(body.attributes, "DataContract", "IsReference");
    if (!isAbstract) this.noteCode();
    if (!isAbstract && kind !== "struct") this.noteMissingConstructor();
    return {
      kind: isAbstract ? "abstract" : kind === "struct" ? "struct" : "class",
      naming: namingIn(argumentOf(body.attributes, "JsonObject", "NamingStrategyType")?.text),
      equality: hasEquals ? "custom" : isRecord ? "value" : undefined,
      isReference: isShared && isShared.text === "true",
      unknownMembers: optionIn(argumentOf(body.attributes, "JsonObject", "MissingMemberHandling")),
      extensionData: body.variables.some(({ attributes }) => attributes.has("JsonExtensionData")) || undefined,
      members: isAbstract ? [] : this.members.map((member) => this.member(member)),
    };
  }

  parts(): Parts[] {
    const kin = Map.groupBy(this.members, ({ rank, variable }) => `${rank} ${variable.scope.type?.name}`);
    return [...kin.values()]
      .map((members) => [...Map.groupBy(members, ({ variable }) => variable.scope.file).values()])
      .filter((parts) => parts.length > 1)
      .map((parts) => parts.map((part) => part.map(({ variable }) => variable.name)));
  }

  private noteCode(): void {
    const callbacks = this.body.methods.filter(({ node }) => CALLBACKS.some((name) => attributesOf(node).has(name)));
    const codes = [
      ...this.constructed.unmodelled,
      ...callbacks.map(({ node }) => `${nameOf(node)}() ${field(node, "body")?.text}`),
    ];
    for (const code of codes) if (this.involvedIn(code, "code").length) this.gap(this.name, "code", code);
  }

  private noteMissingConstructor(): void {
    const all = constructorsOf(this.type);
    if (all.length === 0 || loadingConstructor(this.type, this.members)) return;
    const source = all.map((each) => `(${parameterNames(each).join(", ")})`).join(" ");
    this.model.addGap({ at: this.name, kind: "constructor", source, rule: null });
  }

  /** A constructor may know a member only by its parameter. */
  private involvedIn(code: string, kind: Gap["kind"]): string[] {
    const parameters =
      kind === "code" ? wordsIn(code).flatMap((word) => memberForParameter(this.members, word) ?? []) : [];
    const taken = parameters
      .map(({ variable }) => variable.name)
      .filter((name) => this.constructed.parameters.has(name));
    return [...new Set([...membersReachedBy(code, this.body, this.members), ...taken])];
  }

  /** Through an object that is not saved with this one, such as its parent. */
  private reachesOut(code: string): boolean {
    return [...this.body.reachedBy(code)].some((name) => {
      const variable = this.body.variable(name) as Variable;
      const type = this.body.typeOf(variable);
      return !isStatic(variable) && !memberFor(this.members, name) && !!type.declaration && isReference(type);
    });
  }

  private gap(at: string, kind: Gap["kind"], code: string): void {
    this.model.addGap({
      at,
      kind,
      source: excerpt(code),
      hash: hashOfCode(code),
      involves: this.involvedIn(code, kind),
      reachesOut: this.reachesOut(code) || undefined,
      rule: null,
    });
  }

  private member(member: Serialised): MemberEntry {
    const { variable, attributes } = member;
    const { name } = variable;
    const at = `${this.name}.${name}`;
    const type = this.body.typeOf(variable);
    const holds = this.collectionIn(member, type);
    const options = optionsIn(
      this.spelledOut(attributes, variable.scope),
      this.spelledOut(this.body.attributes, variable.scope),
    );
    const {
      enums,
      custom = ["IsReference", "ItemIsReference"].find((each) => argumentOf(attributes, "JsonProperty", each)),
    } = converterIn(attributes);
    const naming = namingIn(argumentOf(attributes, "JsonProperty", "NamingStrategyType")?.text);
    const code = this.accessors(member, type, at);
    const isComputed = !!variable.getter?.body && !member.backing;

    let initial: Initial | undefined = this.constructed.values[name] ?? undefined;
    const rule = custom === "UnixDateTimeConverter" ? typeText(type).replace(/\bDateTime(Offset)?\b/, "long") : null;
    if (custom) this.model.addGap({ at, kind: "converter", source: custom, rule });
    const isZeroList = !custom && initial === undefined && this.model.isListed(type);
    if (!isZeroList && (custom || this.model.isConverted(type))) {
      const isNull = initial === undefined && (isReference(type) || type.name === "?");
      initial = isNull ? null : { $unknown: "what the converter writes" };
    } else if (isComputed && member.writable) initial = { $unknown: "what the getter returns" };
    else if (JSON.stringify(initial)?.includes('"$unknown"')) {
      const source = /"\$unknown":("(?:[^"\\]|\\.)*")/.exec(JSON.stringify(initial))?.[1] ?? '""';
      this.model.addGap({ at, kind: "initial", source: JSON.parse(source), rule: null });
    }
    const hasPrivateSetter = variable.isProperty && !!variable.setter && !variable.setter.body;
    const hasTypeNames = [options.typeNames, options.itemTypeNames].some((each) => each && each !== "none");
    const isOpaque = custom || (isComputed && !member.writable && !code.get);
    return {
      name,
      type: custom ? typeText(type) : this.model.use(type, hasTypeNames && !isOpaque),
      holds: holds && !custom ? this.model.use(holds, hasTypeNames) : undefined,
      jsonName: member.jsonName ?? (naming && renamed(name, naming)),
      initial,
      access: !member.readable
        ? "writeOnly"
        : member.writable
          ? undefined
          : hasPrivateSetter
            ? "privateSetter"
            : "readOnly",
      parameter: this.constructed.parameters.has(name) || undefined,
      ...code,
      when: this.condition(member, at),
      optional: (variable.typeText.endsWith("?") && isReference(type)) || undefined,
      enums,
      ...options,
      ...(custom ? {} : this.defaultValue(member, type)),
    };
  }

  /** With each argument that names a constant replaced by what that stands for. */
  private spelledOut(attributes: Attributes, scope: Scope): Attributes {
    const defined = ({ name, value }: Argument): Argument => ({
      name,
      value: this.model.constants.definitionOf(value.text, scope)?.node ?? value,
    });
    return new Map([...attributes].map(([name, args]) => [name, args.map(defined)]));
  }

  /** Loading fills the collection that a member already holds, so that is the class that counts. */
  private collectionIn({ variable, backing }: Serialised, declared: Resolved): Resolved | undefined {
    if (!collectionOf(declared)?.createdAs) return undefined;
    const holder = backing ?? variable;
    const created =
      holder.initialiser?.type === "object_creation_expression" ? field(holder.initialiser, "type") : undefined;
    const actual = this.body.project.resolveText(created?.text ?? holder.typeText, holder.scope);
    return collectionOf(actual) && actual.name !== declared.name ? actual : undefined;
  }

  private accessors(member: Serialised, type: Resolved, at: string): Pick<MemberEntry, "get" | "set"> {
    const { getter, setter, scope } = member.variable;
    if (getter?.body && !member.backing) {
      const plain = type.name === "?" ? type.args[0] : type;
      const isSimple = isScalarName(plain.name) || plain.declaration?.kind === "enum";
      const get = isSimple && !member.writable ? this.rules.result(getter.body, scope) : undefined;
      const code = getter.body.text + (member.writable ? ` set ${setter?.body?.text}` : "");
      if (!get) this.gap(at, member.writable ? "setter" : "getter", code);
      return { get };
    }
    if (!setter?.body || !member.writable) return {};
    const set = member.backing && this.rules.stored(member);
    if (!set) this.gap(at, "setter", setter.body.text);
    return { set: set === "value" ? undefined : set };
  }

  private condition({ variable }: Serialised, at: string): string | undefined {
    const method = this.body.method(`ShouldSerialize${variable.name}`);
    const specified = this.body.variable(`${variable.name}Specified`);
    if (!method || !modifiersOf(method.node).includes("public")) {
      if (specified) this.gap(at, "condition", specified.name);
      return undefined;
    }
    const block = field(method.node, "body");
    const when = this.rules.result(block, method.scope);
    if (!when) this.gap(at, "condition", block?.text ?? "");
    return when;
  }

  private defaultValue({ attributes, variable }: Serialised, type: Resolved): Partial<MemberEntry> {
    const args = attributes.get("DefaultValue");
    const node = args?.at(-1)?.value;
    if (!node) return {};
    const plain = type.name === "?" ? type.args[0] : type;
    const defaultValue = this.model.initials.of({ node, context: variable.scope }, type);
    const given = this.model.constants.valueOf(node.text, variable.scope);
    // Newtonsoft compares boxed values, so `[DefaultValue(1)]` never equals a float, nor `0.1` the float nearest to it.
    const isNumber = typeof given === "object" && (given?.kind === "integer" || given?.kind === "real");
    const isWhole = isIntegerName(plain.name) || plain.declaration?.kind === "enum";
    const neverEquals =
      isNumber &&
      (given.kind === "integer" ? !isWhole : plain.name === "float" && Math.fround(given.value) !== given.value);
    return { defaultValue, defaultNeverEquals: neverEquals || undefined };
  }
}

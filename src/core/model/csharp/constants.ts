import { type IntegerName, isIntegerName } from "../library";
import { evaluate, type LookUp } from "../rules/evaluate";
import {
  type Composite,
  decided,
  type Integer,
  integer,
  type Operand,
  real,
  realOf,
  undecided,
} from "../rules/operand";
import { parseExpression } from "../rules/parse";
import { typeText } from "../type-name";
import { type Declared, isDeclared, type Project, type Scope } from "./project";
import { childrenOf, field, modifiersOf, type Node, nameOf, resultOf } from "./syntax";
import { unqualified } from "./text";
import { Body, isStatic } from "./variables";

/** An expression, with what the names in it mean. */
export interface Code {
  readonly node: Node;
  readonly context: Context;
}

export interface Context extends Scope {
  /** A constructor's parameters. One without code has whatever value the save gives it. */
  readonly locals?: ReadonlyMap<string, Code | undefined>;
}

const MAX_DEPTH = 32;

/** Works out what the compiler or a static initialiser would. */
export class Constants {
  private readonly bodies = new Map<string, Body>();
  private depth = 0;

  constructor(readonly project: Project) {}

  bodyOf(type: Declared): Body {
    const body = this.bodies.get(typeText(type)) ?? new Body(this.project, type);
    this.bodies.set(typeText(type), body);
    return body;
  }

  /** Undefined if it is not constant. */
  valueOf(text: string, context: Context): Operand | undefined {
    return decided(() => this.evaluate(text, (name) => this.lookUp(name, context)));
  }

  /** The code behind a name such as `limit`, `Limit` or `Vector3.one`, if it can never change. */
  definitionOf(name: string, context: Context): Code | undefined {
    if (context.locals?.has(name)) return context.locals.get(name);
    const [, owner, last] = /^(?:([\w.]+)\.)?(\w+)$/.exec(name) ?? [];
    if (!last) return undefined;
    if (owner) {
      const type = this.project.resolveText(owner, context);
      return isDeclared(type) ? this.staticIn(type, last) : undefined;
    }
    for (let around = context.type?.declaration; around; around = around.outer) {
      const code = this.staticIn(
        around === context.type?.declaration ? context.type : this.project.typeOf(around),
        last,
      );
      if (code) return code;
    }
    // `using static Limits;`
    const imported = (context.file?.usings ?? [])
      .map((each) => this.project.resolveText(each, context))
      .filter(isDeclared);
    return imported.map((type) => this.staticIn(type, last)).find(Boolean);
  }

  private staticIn(type: Declared, name: string): Code | undefined {
    const variable = this.bodyOf(type).variable(name);
    const canChange = variable?.setter && !variable.modifiers.includes("readonly");
    if (!variable || !isStatic(variable) || canChange) return undefined;
    const assigned = new RegExp(String.raw`\b${name}\s*[-+*/|&]?=(?!=)`);
    const initialisers = (variable.scope.type?.declaration.parts ?? [])
      .flatMap(({ node }) => childrenOf(field(node, "body"), "constructor_declaration"))
      .filter((node) => modifiersOf(node).includes("static"));
    if (initialisers.some(({ text }) => assigned.test(text))) return undefined;
    const node = variable.initialiser ?? resultOf(variable.getter?.body);
    return node && { node, context: variable.scope };
  }

  underlyingOf(type: Declared): IntegerName {
    const name = this.project.basesOf(type)[0]?.name ?? "int";
    return isIntegerName(name) ? name : "int";
  }

  enumMembers({ declaration }: Declared): Node[] {
    return childrenOf(field(declaration.parts[0].node, "body"), "enum_member_declaration");
  }

  /** Calls `undecided` if the value is not constant. */
  enumValue(type: Declared, name: string): Integer {
    const members = this.enumMembers(type);
    const index = members.findIndex((member) => nameOf(member) === name);
    if (index < 0) return undecided();
    const given = members.findLastIndex((member, at) => at <= index && field(member, "value"));
    const context = { type, file: type.declaration.parts[0].file };
    const lookUp: LookUp = (other) =>
      members.some((member) => nameOf(member) === other) ? this.enumValue(type, other) : this.lookUp(other, context);
    const start = given < 0 ? integer(-1n) : this.evaluate(field(members[given], "value")?.text ?? "", lookUp);
    if (typeof start !== "object" || start?.kind !== "integer") return undecided();
    return { ...integer(start.value + BigInt(index - given), this.underlyingOf(type)), isEnum: true };
  }

  private evaluate(text: string, lookUp: LookUp): Operand {
    const expression = parseExpression(unqualified(text.replace(/\bnameof\s*\([\w.]*?(\w+)\)/g, '"$1"')));
    if (!expression || this.depth > MAX_DEPTH) return undecided();
    this.depth++;
    try {
      return evaluate(expression, lookUp);
    } finally {
      this.depth--;
    }
  }

  private lookUp(name: string, context: Context): Operand {
    const code = this.definitionOf(name, context);
    if (code)
      return asDeclared(
        this.evaluate(code.node.text, (other) => this.lookUp(other, code.context)),
        code.node,
      );
    if (context.locals?.has(name)) return undecided();
    const qualifier: Composite = {
      kind: "object",
      isName: true,
      member: (member) => {
        const type = this.project.resolveText(name, context);
        const isEnum = isDeclared(type) && type.declaration.kind === "enum";
        return isEnum ? this.enumValue(type, member) : this.lookUp(`${name}.${member}`, context);
      },
    };
    return qualifier;
  }
}

/** `const float Half = 1` is a float wherever it is used. */
function asDeclared(operand: Operand, initialiser: Node): Operand {
  const type = field(initialiser.parent?.parent ?? undefined, "type")?.text;
  if (type === "float" || type === "double") return real(realOf(operand, type), type);
  const isInteger = typeof operand === "object" && operand?.kind === "integer";
  return isInteger && type && isIntegerName(type) ? integer(operand.value, type) : operand;
}

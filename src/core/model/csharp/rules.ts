import { STATIC_CLASSES } from "../rules/evaluate";
import type { Operand } from "../rules/operand";
import { isName, parseExpression, tokensOf } from "../rules/parse";
import type { Constants } from "./constants";
import { memberFor, membersReachedBy, type Serialised } from "./layout";
import type { Scope } from "./project";
import { field, type Node, resultOf, statementsOf } from "./syntax";
import { unqualified } from "./text";
import type { Body } from "./variables";

const MAX_INLINING = 8;

function literalOf(operand: Operand | undefined): string | undefined {
  if (typeof operand !== "object" || operand === null) return JSON.stringify(operand);
  if (operand.kind === "integer")
    return operand.type === "int" ? String(operand.value) : `(${operand.type})${operand.value}`;
  if (operand.kind !== "real" || !Number.isFinite(operand.value)) return undefined;
  return `${operand.value}${operand.type[0]}`;
}

/** `$"Level {Level}"` as a sum of strings. */
function withoutInterpolation(code: string): string {
  return code.replace(/\$"([^"]*)"/g, (whole, content: string) =>
    /\{[^}]*[:,{]|\}\}/.test(content) ? whole : `("${content.replace(/\{([^}]*)\}/g, '" + ($1) + "')}")`,
  );
}

/** Turns a class's code into expressions that name nothing but its serialised members. */
export class RuleMaker {
  constructor(
    private readonly constants: Constants,
    private readonly body: Body,
    private readonly members: readonly Serialised[],
  ) {}

  /** The rule for what a getter or method returns, if it has one. */
  result(block: Node | undefined, scope: Scope): string | undefined {
    return this.rule(resultOf(block)?.text, scope, []);
  }

  /** The rule for what a setter stores in its backing field, if it touches no other member. */
  stored({ variable, backing }: Serialised): string | undefined {
    const steps = statementsOf(variable.setter?.body);
    const store = steps.find(
      (step) => step.child(1)?.text === "=" && field(step, "left")?.text.replace(/^this\./, "") === backing?.name,
    );
    const isShortCut = ({ text }: Node): boolean =>
      /^if\s*\(\s*(\w+\s*==\s*value|value\s*==\s*\w+)\s*\)\s*return;$/.test(text);
    const isHarmless = (step: Node): boolean =>
      isShortCut(step) ||
      /^\w+\??\.Invoke\(/.test(step.text) ||
      (!/\b(return|throw|value\s*=)/.test(step.text) &&
        membersReachedBy(step.text, this.body, this.members).length === 0);
    if (!steps.every((step) => step === store || isHarmless(step))) return undefined;
    return this.rule(field(store, "right")?.text, variable.scope, ["value"]);
  }

  private rule(code: string | undefined, scope: Scope, locals: string[], depth = 0): string | undefined {
    if (code === undefined || depth > MAX_INLINING) return undefined;
    const tokens = tokensOf(unqualified(withoutInterpolation(code), "this"));
    const known = [...locals, ...STATIC_CLASSES, ...tokens.filter((_, index) => tokens[index + 1] === "=>")];
    const parts: string[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index];
      const isFree = isName(token) && !tokens[index - 1]?.endsWith(".") && !known.includes(token);
      const found = isFree ? this.meaningOf(tokens, index, scope, depth) : { text: token, length: 1 };
      if (found?.text === undefined) return undefined;
      parts.push(found.text);
      index += found.length - 1;
    }
    const rule = parts.reduce((text, part, index) => text + (isTight(parts[index - 1], part) ? "" : " ") + part, "");
    return parseExpression(rule) && rule;
  }

  /** What the name at `index` stands for, and how many tokens that covers. */
  private meaningOf(
    tokens: string[],
    index: number,
    scope: Scope,
    depth: number,
  ): { text?: string; length: number } | undefined {
    const name = tokens[index];
    if (this.body.isHiddenFrom(name, scope)) return undefined;
    const member = memberFor(this.members, name);
    // A member may share its name with its enum type, as in `Rank == Rank.Gold`.
    for (let length = 1; length === 1 || tokens[index + length - 2] === "."; length += 2) {
      const text =
        member && length === 1
          ? undefined
          : literalOf(this.constants.valueOf(tokens.slice(index, index + length).join(""), scope));
      if (text !== undefined) return { text, length };
    }
    if (member) return { text: member.variable.name, length: 1 };
    const isCall = tokens[index + 1] === "(" && tokens[index + 2] === ")";
    const owner = isCall ? this.body.method(name) : undefined;
    const variable = isCall ? undefined : this.body.variable(name);
    const block = owner ? field(owner.node, "body") : variable?.getter?.body;
    const inner = this.rule(resultOf(block)?.text, owner?.scope ?? variable?.scope ?? scope, [], depth + 1);
    const type = owner ? field(owner.node, "returns")?.text : variable?.typeText;
    const cast = type === "float" || type === "double" || type === "long" ? `(${type})` : "";
    return inner === undefined ? undefined : { text: `${cast}(${inner})`, length: isCall ? 3 : 1 };
  }
}

function isTight(previous: string | undefined, next: string): boolean {
  if (previous === undefined || /^(\??\.|\(|!|~)$/.test(previous) || /^(\??\.|\)|,)$/.test(next)) return true;
  return next === "(" && isName(previous);
}

import { type Declared, isDeclared, type Project, type Resolved, type Scope } from "./project";
import {
  type Attributes,
  attributesOf,
  childOf,
  childrenOf,
  field,
  initialiserOf,
  modifiersOf,
  type Node,
  nameOf,
  parametersOf,
} from "./syntax";
import { wordsIn } from "./text";

export interface Accessor {
  readonly isPublic: boolean;
  /** Left out for a field or an automatic property. */
  readonly body?: Node;
}

/** A field or property. */
export interface Variable {
  readonly name: string;
  readonly isProperty: boolean;
  readonly typeText: string;
  readonly scope: Scope;
  readonly modifiers: readonly string[];
  readonly attributes: Attributes;
  readonly initialiser?: Node;
  readonly getter?: Accessor;
  readonly setter?: Accessor;
  /** It is a parameter of a record's own constructor. */
  readonly isPositional?: boolean;
  /** Those that `[field: …]` puts on the field behind a property or event. */
  readonly fieldAttributes?: Attributes;
}

export interface Method {
  readonly node: Node;
  readonly scope: Scope;
}

export const isStatic = ({ modifiers }: Variable): boolean =>
  modifiers.includes("static") || modifiers.includes("const");
export const isPublic = ({ modifiers }: Variable): boolean => modifiers.includes("public");

function variablesIn(node: Node, scope: Scope): Variable[] {
  const isEvent = node.type === "event_field_declaration";
  // The field behind an event is private.
  const modifiers = modifiersOf(node).filter((word) => !isEvent || word === "static");
  const own = { isPublic: modifiers.includes("public") };
  const common = {
    scope,
    modifiers,
    attributes: attributesOf(node),
    fieldAttributes: attributesOf(node, "field"),
  };
  if (node.type !== "property_declaration") {
    const declaration = childOf(node, "variable_declaration");
    const setter = modifiers.includes("const")
      ? undefined
      : { isPublic: own.isPublic && !modifiers.includes("readonly") };
    return childrenOf(declaration, "variable_declarator").map((each) => ({
      ...common,
      name: nameOf(each),
      isProperty: false,
      typeText: field(declaration, "type")?.text ?? "",
      initialiser: initialiserOf(each),
      getter: own,
      setter,
    }));
  }
  if (childOf(node, "explicit_interface_specifier")) return [];
  const accessor = (...keywords: string[]): Accessor | undefined => {
    const found = childrenOf(field(node, "accessors")).find((each) =>
      each.children.some((child) => keywords.includes(child?.type ?? "")),
    );
    return (
      found && {
        isPublic: own.isPublic && modifiersOf(found).every((word) => word === "readonly"),
        body: field(found, "body"),
      }
    );
  };
  const arrow = childOf(node, "arrow_expression_clause");
  return [
    {
      ...common,
      name: nameOf(node),
      isProperty: true,
      typeText: field(node, "type")?.text ?? "",
      initialiser: initialiserOf(node),
      getter: arrow ? { ...own, body: arrow } : accessor("get"),
      setter: accessor("set", "init"),
    },
  ];
}

/** What a class declares and inherits, most derived first. */
export class Body {
  readonly lineage: readonly Resolved[];
  readonly variables: readonly Variable[];
  readonly methods: readonly Method[];
  readonly attributes: Attributes;

  constructor(
    readonly project: Project,
    readonly type: Declared,
  ) {
    this.lineage = project.lineageOf(type);
    const parts = this.lineage
      .filter(isDeclared)
      .flatMap((owner) => owner.declaration.parts.map(({ node, file }) => ({ node, scope: { type: owner, file } })));
    const inside = (...types: string[]): Method[] =>
      parts.flatMap(({ node, scope }) =>
        childrenOf(field(node, "body"), ...types).map((each) => ({ node: each, scope })),
      );
    const declared = inside("field_declaration", "event_field_declaration", "property_declaration").flatMap(
      ({ node, scope }) => variablesIn(node, scope),
    );
    const positional = parts.flatMap(({ node, scope }) =>
      node.type === "record_declaration" ? parametersOf(node).map((each) => positionalProperty(each, scope)) : [],
    );
    // A record gets a property for a parameter unless it declares or inherits one of that name.
    const made = positional.filter(
      ({ name }, index) =>
        !declared.some((each) => each.name === name) &&
        positional.findLastIndex((each) => each.name === name) === index,
    );
    this.variables = this.lineage.flatMap((owner) =>
      [...made, ...declared].filter(({ scope }) => scope.type === owner),
    );
    this.methods = inside("method_declaration");
    this.attributes = new Map(parts.toReversed().flatMap(({ node }) => [...attributesOf(node)]));
  }

  variable(name: string): Variable | undefined {
    return this.variables.find((each) => each.name === name);
  }

  /** Whether a subclass of `owner` hides the member, so that the name means another one in the code of `owner`. */
  isHiddenFrom(name: string, { type: owner }: Scope): boolean {
    const isBelow = ({ type }: Scope): boolean =>
      this.lineage.indexOf(type as Resolved) < this.lineage.indexOf(owner as Resolved);
    const methods = this.methods
      .filter(({ node }) => nameOf(node) === name)
      .map(({ node, scope }) => ({ scope, modifiers: modifiersOf(node) }));
    return [...this.variables.filter((each) => each.name === name), ...methods].some(
      ({ scope, modifiers }) => isBelow(scope) && !modifiers.includes("override"),
    );
  }

  method(name: string): Method | undefined {
    return this.methods.find(({ node }) => nameOf(node) === name && parametersOf(node).length === 0);
  }

  typeOf(variable: Variable): Resolved {
    return this.project.resolveText(variable.typeText, variable.scope);
  }

  /** The variables that code can reach, directly or through the class's own members. All, if it passes `this` on. */
  reachedBy(code: string): Set<string> {
    const texts = new Set([code]);
    const names = new Set<string>();
    for (const text of texts) {
      const uses = [...text.matchAll(/\bthis\b(?:\s*\.\s*(\w+))?/g)];
      // What is not the class's own is an extension method.
      if (uses.some(([, name]) => !this.variable(name) && !this.methods.some(({ node }) => nameOf(node) === name)))
        return new Set(this.variables.map(({ name }) => name));
      for (const word of wordsIn(text)) {
        const variable = this.variable(word);
        if (variable) names.add(word);
        const methods = this.methods.filter(({ node }) => nameOf(node) === word).map(({ node }) => field(node, "body"));
        for (const body of [variable?.getter?.body, variable?.setter?.body, ...methods]) if (body) texts.add(body.text);
      }
    }
    return names;
  }
}

function positionalProperty(parameter: Node, scope: Scope): Variable {
  return {
    name: nameOf(parameter),
    isProperty: true,
    isPositional: true,
    typeText: field(parameter, "type")?.text ?? "",
    scope,
    modifiers: ["public"],
    attributes: attributesOf(parameter, "property"),
    getter: { isPublic: true },
    setter: { isPublic: true },
  };
}

/** A C# type as written. `T?` has the name `?`, `T[]` the name `[]` and `T[,]` the name `[,]`, each with one argument. */
export interface TypeName {
  readonly name: string;
  readonly args: readonly TypeName[];
}

export const named = (name: string, ...args: TypeName[]): TypeName => ({ name, args });
export const isArrayName = (name: string): boolean => name.startsWith("[");

/** Text that is no type comes back as a bare name, which then resolves to nothing. */
export function parseTypeName(text: string): TypeName {
  const tokens = text.replace(/\bglobal::|@/g, "").match(/[\p{L}\d_]+|\[[\s,]*\]|\S/gu) ?? [];
  let at = 0;
  const takes = (token: string): boolean => tokens[at] === token && ++at > 0;
  const list = (close: string): TypeName[] => {
    const items: TypeName[] = [];
    do {
      items.push(type());
      const isElementName = close === ")" && tokens[at] !== "," && tokens[at] !== close;
      if (isElementName) at++;
    } while (takes(","));
    takes(close);
    return items;
  };
  const dotted = (): TypeName => {
    const [names, args]: [string[], TypeName[]] = [[], []];
    do {
      names.push(tokens[at++]);
      if (takes("<")) args.push(...list(">"));
    } while (takes("."));
    return { name: names.join("."), args };
  };
  const type = (): TypeName => {
    let result = takes("(") ? named("ValueTuple", ...list(")")) : dotted();
    for (;;) {
      if (takes("?")) result = named("?", result);
      else if (isArrayName(tokens[at] ?? "")) result = named(tokens[at++].replace(/\s/g, ""), result);
      else return result;
    }
  };
  const result = type();
  return at === tokens.length ? result : named(text);
}

export function typeText({ name, args }: TypeName): string {
  if (name === "?" || (isArrayName(name) && args.length)) return typeText(args[0]) + name;
  return args.length ? `${name}<${args.map(typeText).join(", ")}>` : name;
}

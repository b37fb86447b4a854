import type { Structure } from "../document/document";
import { unwrap } from "../layers";
import { unwrapMarkedText } from "../layers/byte-order-mark";
import type { LayerContext, Unwrapped } from "../layers/layer";
import { builtIn } from "../profile/detect";
import type { Format } from "../profile/format";
import { peel } from "../profile/peel";
import type { OpenOptions } from "../save/save";
import { SYNTAXES } from "../syntax";
import type { Syntax } from "../syntax/syntax";

/** What is inside the layers of bytes whose syntax may not be able to read them. */
export interface Inside {
  syntax: Syntax;
  bytes: Buffer;
  /** Puts other content in the same layers. */
  wrap(content: Buffer): Buffer;
}

/** What the profile says about a save's structure. */
export function statedIn({ entry }: OpenOptions): Partial<Format> {
  return { ...builtIn(entry?.extends ?? ""), ...entry };
}

/** Undefined if no syntax recognises it. Throws if a layer that is stated or plain to see does not open. */
export function insideLayers(outer: Buffer, stated: Partial<Structure>, context: LayerContext): Inside | undefined {
  const peeled = stated.layers ? undefined : peel(outer, { ...context, syntax: stated.syntax, frames: false });
  const wrappers: Unwrapped[] = [];
  const innermost = (): Buffer => wrappers.at(-1)?.inner ?? outer;
  for (const spec of stated.layers ?? peeled?.layers ?? []) wrappers.push(unwrap(innermost(), spec, context));
  const name = stated.syntax ?? (peeled ?? peel(innermost(), { layers: false })).syntax;
  if (!name) return undefined;
  const syntax: Syntax = SYNTAXES[name];
  const mark = syntax.marks && unwrapMarkedText(innermost());
  if (mark) wrappers.push(mark);
  return {
    syntax,
    bytes: innermost(),
    wrap: (content) => wrappers.reduceRight((inner, { wrap }) => wrap(inner, content), content),
  };
}

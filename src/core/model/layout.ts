import type { JsonText } from "../syntax/json/scan";

export const LAYOUTS = {
  compact: { newline: "", indent: "" },
  indented: { newline: "\n", indent: "  " },
  "indented-crlf": { newline: "\r\n", indent: "  " },
  "indented-4": { newline: "\n", indent: "    " },
  tabs: { newline: "\n", indent: "\t" },
  spaced: { newline: "", indent: "", spaced: true },
} as const;
export type LayoutName = keyof typeof LAYOUTS;

const RAW_ESCAPABLES = ["\u0085", "\u2028", "\u2029"];

/** Compact, and spelled as Newtonsoft spells it. */
export function isTidy({ bytes, hasSpace, hasOptionalEscape, quirks }: JsonText): boolean {
  return !hasSpace && !hasOptionalEscape && quirks.size === 0 && !RAW_ESCAPABLES.some((raw) => bytes.includes(raw));
}

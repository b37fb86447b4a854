import type { Document } from "../document/document";
import { codeNamedIn } from "../document/value-problems";
import { shorten } from "../problem";

/** Newtonsoft makes whatever class this key names, and reads the key with any letter as an escape. */
const TYPE_KEY = new RegExp(
  `["']?${[..."$type"].map((letter) => `(?:[${letter}]|\\\\u00${letter.charCodeAt(0).toString(16)})`).join("")}["']?\\s*:\\s*["']([^"']{0,200})`,
  "g",
);
const MAX_NAMED = 8;

/** What a game might run on loading a save from a stranger: classes, scripts and resources. */
export function codeIn(document: Document): string[] {
  const { syntax, content, parsed, inner } = document;
  const text = syntax.marks ? content.bytes.toString("latin1") : "";
  const names = [
    ...(syntax.loadsObjects ? [`a ${syntax.title}, with its scripts`] : []),
    ...codeNamedIn(parsed),
    ...Array.from(text.matchAll(TYPE_KEY), ([, name]) => name),
    ...inner.flatMap((each) => codeIn(each.document)),
  ];
  const distinct = [...new Set(names)].map((name) => shorten(name, 100));
  return distinct.length > MAX_NAMED
    ? [...distinct.slice(0, MAX_NAMED), `${distinct.length - MAX_NAMED} more`]
    : distinct;
}

import { MAX_DEPTH } from "../../../limits";
import type { Dialect } from "../../json/dialect";
import { JsonDocument, type Meaning } from "../../json/document";
import { containersWithRepeats } from "../../json/suspects";
import { LONG_LOOK, startOf } from "../../start";
import type { Parsed, Syntax } from "../../syntax";
import { spellBareFloat } from "../json-utility";
import { EasySaveNotation } from "./notation";
import { entryProblems, spellingProblems } from "./problems";
import { easySaveRules, untypedRules } from "./rules";

const dialect: Dialect = {
  reader: "Easy Save",
  accepts: [
    "bareName",
    "containerKey",
    "rawControl",
    "rawZero",
    "escapedApostrophe",
    "unknownEscape",
    "loneSurrogate",
    "nonFinite",
  ],
  maxDepth: MAX_DEPTH,
  readNumber: Number,
  spellFloat: spellBareFloat,
  rules: untypedRules,
};

const notation = EasySaveNotation.forFiles(dialect);
const meaning: Meaning = {
  notation,
  rules: untypedRules,
  read: (text, span) => notation.read(text, span),
  suspects: (text, root) => containersWithRepeats(text, root, []),
};

function parse(bytes: Buffer): Parsed {
  const document = new JsonDocument(bytes, dialect, meaning);
  document.rules = easySaveRules(document.root);
  document.problems.push(...spellingProblems(bytes), ...entryProblems(document));
  return document;
}

function resembles(bytes: Buffer): boolean {
  const [, member] = /^\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\{\s*"(__type|value)"/.exec(startOf(bytes)) ?? [];
  return member === "__type" || (member === "value" && startOf(bytes, LONG_LOOK).includes('"__type"'));
}

/** Easy Save 3: each key has a `__type` and a `value`, in text that is often not JSON. */
export const easySave: Syntax = {
  title: "Easy Save 3",
  reader: dialect.reader,
  marks: { utf8: true, utf16: true },
  resembles,
  parse,
};
